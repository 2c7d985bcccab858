#pragma once

#include <vector>

#include "geometry/geometry.h"
#include "trace/texel_planes.h"

namespace dapple::trace {

/// Which of the MASK_ bits a material's instances have.
uint mask_of(const Material& material);

bool is_single_sided(const Material& material);

Medium medium_of(const Material& material);

/// In a material's own channels.
void set_glass_factors(const Material& material, std::span<Channel> channels);

enum class Opacity { clear, mixed, opaque };

/// What the scene's materials mean to a ray.
class Surfaces {
public:
    Surfaces(FrameGraph& graph, const Geometry& geometry);

    /// Of the triangle with these vertices. The material must not be AlphaMode::opaque.
    [[nodiscard]] Coverage coverage(const Primitive& primitive, uvec3 vertices) const;

    /// Says `mixed` when in doubt.
    [[nodiscard]] Opacity opacity(const Coverage& coverage) const;

    TexelPlanes planes;
    std::vector<Channel> channels;
    std::vector<Medium> media;
    uint contents = 0;  ///< The WORLD_ bits that translucent materials need

private:
    void add(FrameGraph& graph, std::size_t index);

    const Scene* scene;
};

}  // namespace dapple::trace
