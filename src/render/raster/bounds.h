#pragma once

#include "render/context.h"

namespace dapple {

/// Holds the instances whose material passes the test, or all of them, in their present pose. Never empty.
Bounds world_bounds(const Context& frame, MaterialTest test = nullptr);

}  // namespace dapple
