#pragma once

#include "base/math.h"
#include "dapple/scene.h"

// Reading textures on the host, where a rough answer will do.
namespace dapple {

/// Where a triangle's corners lie in a texture. A primitive without coordinates has (0, 0) at each.
glm::mat3x2 texture_corners(const Texture& texture, const Primitive& primitive, uint triangle);

/// From 0 to 1, as it is stored. The image must be rgba8.
vec4 nearest_texel(const Image& image, const Texture& texture, vec2 uv);

}  // namespace dapple
