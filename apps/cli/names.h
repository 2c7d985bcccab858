#pragma once

#include <cstdint>
#include <string>

#include "dapple/settings.h"

namespace dapple::cli {

/// The name that --tracer takes.
inline std::string name_of(TracerKind tracer) {
    return Settings{.tracer = tracer}.get("tracer");
}

inline double mebibytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

}  // namespace dapple::cli
