#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Mends what exporters commonly leave in vertices: normals and tangents of any length, NaN in anything but a
/// position, colours out of range, and joint weights that do not sum to 1. Each attribute must have the right length.
void repair_vertices(Primitive& primitive);

}  // namespace dapple
