#pragma once

#include <span>

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple {

struct MeshInPlace {
    Index mesh = none;
    dmat4 whole_from_mesh{1};

    bool operator==(const MeshInPlace&) const = default;
};

struct CutPiece {
    Mesh mesh;  ///< About its centre
    vec3 center{0};
    std::vector<vec3> hull;  ///< Likewise
};

/// Leaves and the like: they are drawn, but nothing rests on them.
bool is_flimsy(const Material& material);

/// Cuts the meshes into at most `count` pieces, along random planes. Where a plane crosses a closed surface, the cut
/// gets a face of the `inside` material, or of the surface's own.
std::vector<CutPiece> cut_up(const Scene& scene, std::span<const MeshInPlace> meshes, uint count, Index inside,
                             uint seed);

}  // namespace dapple
