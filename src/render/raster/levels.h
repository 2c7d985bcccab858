#pragma once

#include <vector>

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple {

/// A mesh at one level of detail, on the vertices of the full one.
struct DetailLevel {
    std::vector<uvec3> triangles;  ///< Empty for the full mesh
    std::vector<uint> order;       ///< Of the triangles: each run of MESHLET_TRIANGLES lies close together
    float error = 0;
};

/// The full mesh, and, if it `simplifies`, ever coarser ones with about half the triangles each.
std::vector<DetailLevel> detail_levels(const Primitive& primitive, bool simplifies);

}  // namespace dapple
