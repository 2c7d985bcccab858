#pragma once

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple {

/// Scales, then rotates, then translates. The rotation need not have unit length; a zero one does not rotate.
dmat4 compose(const Double3& translation, const Quaternion& rotation, const Double3& scale);

/// Turns a node's matrix, if it has one, into the three parts that an animation can drive. Shear is lost.
void decompose(Node& node);

/// The frame with the same origin and Z axis, and Y as near as it can be, without scale, shear or reflection.
dmat4 rigid_part(const dmat4& transform);

}  // namespace dapple
