#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Fewer triangles, within about `tolerance` of the rigid primitive in its own
/// units. Borders and the outlines of walls stay where they are, so that what
/// was sealed stays sealed. Where that saves anything, it is shaded flat.
void simplify(Primitive& primitive, float tolerance);

/// Of a rigid primitive.
void drop_unused_vertices(Primitive& primitive);

}  // namespace dapple
