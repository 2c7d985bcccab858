#include "render/coarse/average.h"

#include <algorithm>
#include <span>

#include "scene/srgb.h"
#include "scene/texture_lookup.h"

namespace dapple {
namespace {

/// Leaves a mean's error near 1% of the texture's own deviation.
constexpr int sample_count = 4096;

struct Spot {
    uint triangle = 0;
    vec3 weights{0};
};

/// Points spread evenly over the primitive's area.
std::vector<Spot> spots_on(const Primitive& primitive) {
    std::vector<double> sums;
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const auto corner = [&](int which) {
            return dvec3(to_glm(primitive.positions[primitive.indices[first + which]]));
        };
        sums.push_back((sums.empty() ? 0 : sums.back()) +
                       glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))));
    }
    constexpr dvec2 stride(0.7548776662466927,
                           0.5698402909980532);  // Roberts' R2 sequence
    std::vector<Spot> spots;
    for (int index = 0; index < sample_count && !sums.empty(); ++index) {
        const auto triangle = std::ranges::lower_bound(sums, (index + 0.5) / sample_count * sums.back()) - sums.begin();
        const vec2 u = glm::fract(0.5 + stride * static_cast<double>(index));
        const float along = std::sqrt(u.x);
        spots.push_back({static_cast<uint>(triangle), {1 - along, along * (1 - u.y), along * u.y}});
    }
    return spots;
}

/// Takes means out of a material's slots.
class Averager {
public:
    Averager(const Scene& source, const Primitive& surface, Material& target)
        : scene(&source), primitive(&surface), material(&target), spots(spots_on(surface)) {}

    /// Empties the slot and returns its mean, or leaves it and returns 1 if the
    /// host cannot read its image.
    vec4 take(TextureSlot slot, bool srgb, std::span<const Float4> colors = {}) {
        Texture& texture = material->texture(slot);
        const bool readable = texture.image != none && scene->images[texture.image].format == TexelFormat::rgba8;
        if (spots.empty() || (!readable && colors.empty())) {
            return vec4(1);
        }
        dvec4 sum(0);
        for (const Spot& spot : spots) {
            sum += (readable ? texel_at(spot, texture, srgb) : vec4(1)) * color_at(spot, colors);
        }
        if (readable) {
            texture = {};
        }
        return sum / static_cast<double>(spots.size());
    }

private:
    [[nodiscard]] vec4 texel_at(const Spot& spot, const Texture& texture, bool srgb) const {
        const vec2 uv = texture_corners(texture, *primitive, spot.triangle) * spot.weights;
        const vec4 texel = nearest_texel(scene->images[texture.image], texture, uv);
        return srgb ? vec4(from_srgb(texel.r), from_srgb(texel.g), from_srgb(texel.b), texel.a) : texel;
    }

    [[nodiscard]] vec4 color_at(const Spot& spot, std::span<const Float4> colors) const {
        const auto corner = [&](int which) {
            return to_glm(colors[primitive->indices[std::size_t{3} * spot.triangle + which]]);
        };
        return colors.empty() ? vec4(1) : glm::mat3x4(corner(0), corner(1), corner(2)) * spot.weights;
    }

    const Scene* scene;
    const Primitive* primitive;
    Material* material;
    std::vector<Spot> spots;
};

void multiply(Float3& color, const vec4& factor) {
    color = to_array(to_glm(color) * vec3(factor));
}

}  // namespace

Material average_material(const Scene& scene, Primitive& primitive) {
    using enum TextureSlot;
    Material material = scene.materials[primitive.material];
    Averager means(scene, primitive, material);
    if (material.alpha_mode == AlphaMode::opaque) {
        material.base_color = to_array(to_glm(material.base_color) * means.take(base_color, true, primitive.colors));
        primitive.colors.clear();
    }
    const vec4 finish = means.take(metallic_roughness, false);
    material.roughness *= finish.g;
    material.metallic *= finish.b;
    const vec4 tint = means.take(specular_color, true);
    multiply(material.specular_color, tint);
    if (material.specular_glossiness) {
        material.roughness = 1 - (1 - material.roughness) * tint.a;
    }
    material.specular *= means.take(specular, false).a;
    material.clearcoat *= means.take(clearcoat, false).r;
    material.iridescence *= means.take(iridescence, false).r;
    material.diffuse_transmission *= means.take(diffuse_transmission, false).a;
    multiply(material.sheen_color, means.take(sheen_color, true));
    multiply(material.diffuse_transmission_color, means.take(diffuse_transmission_color, true));

    // These move light about within a lobe, which hits that are lit as matte
    // surfaces do not show.
    for (const TextureSlot slot :
         {normal, clearcoat_normal, clearcoat_roughness, sheen_roughness, anisotropy, iridescence_thickness}) {
        material.texture(slot) = {};
    }
    primitive.tangents.clear();
    return material;
}

}  // namespace dapple
