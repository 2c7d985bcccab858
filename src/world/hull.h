#pragma once

#include <span>

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple::land {

/// What lies within both a box and an upright cylinder about the origin.
struct Hull {
    Bounds box;
    float radius = 0;
};

/// Holds all of the meshes, with `room` to spare: in one hull or, if it may split and that is much tighter, in a lower
/// and an upper one. The first holds the origin.
std::vector<Hull> hulls_of(std::span<const Mesh* const> meshes, float room, bool may_split);

}  // namespace dapple::land
