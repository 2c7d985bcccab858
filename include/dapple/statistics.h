#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dapple/device.h"
#include "dapple/types.h"

namespace dapple {

struct PassTime {
    std::string name;
    double milliseconds = 0;
};

/// Where a stretch of work ran. A host pass is one that the CPU runs in the device's place, as Embree does.
/// Passes on a GPU's second queue run beside the others.
enum class Track { device, host_pass, task, second_queue };

struct TimeSpan {
    std::string name;
    Track track = Track::device;
    double start = 0;  ///< Milliseconds since the renderer was made
    double milliseconds = 0;
};

struct RayCount {
    std::string name;  ///< Of the pass that traced them. What comes before its dot is the effect
    std::uint64_t rays = 0;
};

/// What rays are traced against.
struct WorldStatistics {
    TracerKind tracer = TracerKind::automatic;
    std::uint64_t instances = 0;         ///< Primitives, once for each place that they are drawn at
    std::uint64_t placed_triangles = 0;  ///< In all instances
    std::uint64_t triangles = 0;         ///< In the trees, where copies count once
    std::uint64_t merged_triangles = 0;  ///< Those in the merged static geometry
    std::uint64_t tested_triangles = 0;  ///< Those whose alpha is tested during traversal
    std::uint64_t shapes = 0;            ///< Bottom-level trees
    std::uint64_t fixed_objects = 0;     ///< In the top level that never changes
    std::uint64_t moving_objects = 0;    ///< In the one that is rebuilt
};

struct MemoryUse {
    std::string name;
    std::uint64_t bytes = 0;
};

struct FrameStatistics {
    std::uint64_t frame = 0;  ///< Counts the renderer's frames from 1
    bool converging = false;  ///< It was a call of Renderer::converge()

    std::vector<PassTime> passes;  ///< In order of first use; passes of one name are summed
    double milliseconds = 0;       ///< All passes but those on the second queue
    std::vector<PassTime> tasks;   ///< On the caller's thread, each without the tasks and passes inside it
    std::vector<TimeSpan> timeline;

    std::vector<RayCount> rays;  ///< Empty unless Renderer::count_rays() is on
    WorldStatistics world;
    WorldStatistics indirect_world;  ///< What bounce light and gloss meet: the same, unless it is simplified

    std::vector<MemoryUse> memory;  ///< Always the same categories, which add up to `device_bytes`
    std::uint64_t device_bytes = 0;
    std::uint64_t budget_bytes = 0;  ///< What the device can be expected to give

    Size rendered;    ///< The grid that the frame was traced on
    float scale = 1;  ///< Its height as a share of the output's
};

struct TracerSpeed {
    TracerKind tracer = TracerKind::compute;
    double camera_rays_per_second = 0;
    double diffuse_rays_per_second = 0;
    double shadow_rays_per_second = 0;
};

}  // namespace dapple
