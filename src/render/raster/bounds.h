#pragma once

#include "render/context.h"

namespace dapple {

/// Holds the instances whose material passes the test, or all of them, in their present pose. Never empty.
Bounds world_bounds(const Context& frame, MaterialTest test = nullptr);

/// Rises whenever an instance or a vertex has moved, a landscape's included.
std::uint64_t placings_of(const Geometry& geometry);

}  // namespace dapple
