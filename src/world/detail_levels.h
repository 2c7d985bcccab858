#pragma once

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple::land {

inline constexpr std::size_t most_simpler_forms = 4;

struct SimplerForm {
    Mesh mesh;           ///< With the source's materials, in the same order
    float distance = 0;  ///< From which its error is a pixel or two of a 1080p picture
};

/// Whether it is leaves, and not a closed surface.
inline bool is_foliage(const Material& material) {
    return material.double_sided || material.alpha_mode != AlphaMode::opaque;
}

/// Bakes ever simpler stand-ins for a mesh, the last of which is its impostor.
///
/// Closed surfaces are simplified. Foliage becomes a cloud of fewer, larger flakes, each with the place, normal and
/// texel of a point of it (after Cook et al., "Stochastic Simplification of Aggregate Detail", 2007). Their size is
/// then fitted, so that the whole covers as much as the source in views from all over the octahedral map of the sky.
std::vector<SimplerForm> simpler_forms(const Scene& scene, const Mesh& mesh);

}  // namespace dapple::land
