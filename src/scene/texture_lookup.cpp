#include "scene/texture_lookup.h"

#include <algorithm>

namespace dapple {
namespace {

float wrapped(float coordinate, Wrap wrap) {
    if (wrap == Wrap::mirror) {
        return 1 - std::abs(2 * glm::fract(coordinate / 2) - 1);
    }
    return wrap == Wrap::repeat ? glm::fract(coordinate) : std::clamp(coordinate, 0.0F, 1.0F);
}

}  // namespace

glm::mat3x2 texture_corners(const Texture& texture, const Primitive& primitive, uint triangle) {
    const std::vector<Float2>& uvs = primitive.uvs.at(texture.uv_set);
    glm::mat3x2 corners;
    for (int corner = 0; corner < 3; ++corner) {
        const vec2 uv = uvs.empty() ? vec2(0) : to_glm(uvs[primitive.indices[std::size_t{3} * triangle + corner]]);
        corners[corner] = vec3(uv, 1) * std::bit_cast<glm::mat2x3>(texture.transform);
    }
    return corners;
}

vec4 nearest_texel(const Image& image, const Texture& texture, vec2 uv) {
    const vec2 place = vec2(wrapped(uv.x, texture.wrap_u), wrapped(uv.y, texture.wrap_v)) * vec2(to_glm(image.size));
    const uvec2 texel = glm::min(uvec2(place), to_glm(image.size) - 1U);
    const std::uint8_t* bytes = &image.levels.front()[4 * (std::size_t{texel.y} * image.size.width + texel.x)];
    return vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0F;
}

}  // namespace dapple
