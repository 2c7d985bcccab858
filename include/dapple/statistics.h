#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dapple/device.h"

namespace dapple {

struct PassTime {
    std::string name;
    double milliseconds = 0;
};

struct FrameStatistics {
    std::vector<PassTime> passes;  ///< In order of first use; passes of one name are summed
    double milliseconds = 0;       ///< All passes
    std::uint64_t device_bytes = 0;
};

struct TracerSpeed {
    TracerKind tracer = TracerKind::compute;
    double camera_rays_per_second = 0;
    double diffuse_rays_per_second = 0;
    double shadow_rays_per_second = 0;
};

}  // namespace dapple
