#include "trace/surfaces.h"

#include <algorithm>

#include "geometry/textures.h"
#include "trace/tracer.h"

namespace dapple::trace {
namespace {

constexpr float darkest_attenuation = 1e-20F;  // Keeps the logarithm finite
constexpr float strongest_absorption = 1e12F;  // Per metre; keeps sums and products finite

}  // namespace

Medium medium_of(const Material& material) {
    const bool solid = material.solid && mask_of(material) == MASK_GLASS;
    const vec3 color = glm::clamp(to_glm(material.attenuation_color), darkest_attenuation, 1.0F);
    const float distance = std::max(material.attenuation_distance, 1 / strongest_absorption);
    return {.absorption = solid ? -glm::log(color) / distance : vec3(0),
            .ior = material.ior,
            .specular = material.specular,
            .solid = solid ? 1U : 0U,
            .blended = material.alpha_mode == AlphaMode::blend ? 1U : 0U};
}

void set_glass_factors(const Material& material, std::span<Channel> channels) {
    for (uint component = 0; component < 3; ++component) {
        channels[component].factor = material.base_color.at(component);
    }
    channels[CHANNEL_METALLIC].factor = material.metallic;
    channels[CHANNEL_TRANSMISSION].factor = material.transmission;
}

uint mask_of(const Material& material) {
    if (material.transmission > 0 && !material.unlit) {
        return MASK_GLASS;
    }
    return material.alpha_mode == AlphaMode::blend ? MASK_BLENDED : MASK_SOLID;
}

bool is_single_sided(const Material& material) {
    return !material.double_sided && !(material.solid && mask_of(material) == MASK_GLASS);
}

Surfaces::Surfaces(FrameGraph& graph, const Geometry& geometry)
    : channels(geometry.scene.materials.size() * CHANNEL_COUNT, Channel{.plane = {.first_word = ABSENT}}),
      media(geometry.scene.materials.size()),
      scene(&geometry.scene) {
    std::vector<bool> added(media.size());
    for (const Part& part : geometry.parts) {
        if (!added[part.source->material]) {
            added[part.source->material] = true;
            add(graph, part.source->material);
        }
    }
}

void Surfaces::add(FrameGraph& graph, std::size_t index) {
    const Material& material = scene->materials[index];
    const std::span own = std::span(channels).subspan(index * CHANNEL_COUNT, CHANNEL_COUNT);
    const auto channel = [&](TextureSlot slot, uint component, float factor) {
        return planes.add(graph, *scene, material.texture(slot), component, factor);
    };
    media[index] = medium_of(material);
    if (material.alpha_mode != AlphaMode::opaque) {
        own[CHANNEL_ALPHA] = channel(TextureSlot::base_color, CHANNEL_ALPHA, material.base_color[CHANNEL_ALPHA]);
        own[CHANNEL_ALPHA].plane.modes |= material.alpha_mode == AlphaMode::blend ? PLANE_BLENDED : 0;
    }
    if (mask_of(material) == MASK_GLASS) {
        for (uint component = 0; component < 3; ++component) {
            own[component] = channel(TextureSlot::base_color, component, 0);
            own[component].plane.modes |= PLANE_SRGB;
        }
        own[CHANNEL_METALLIC] = channel(TextureSlot::metallic_roughness, 2, 0);
        own[CHANNEL_TRANSMISSION] = channel(TextureSlot::transmission, 0, 0);
        set_glass_factors(material, own);
        contents |= WORLD_GLASS | (media[index].absorption != vec3(0) ? WORLD_ABSORPTION : 0);
    }
    contents |= material.alpha_mode == AlphaMode::blend ? WORLD_BLENDED : 0;
    for (const Channel& entry : own) {
        contents |= mask_of(material) != MASK_SOLID && entry.plane.first_word != ABSENT ? WORLD_TINT_TEXTURES : 0;
    }
}

Coverage Surfaces::coverage(const Primitive& primitive, uvec3 vertices) const {
    const Material& material = scene->materials[primitive.material];
    const Channel& channel = channels[(static_cast<std::size_t>(primitive.material) * CHANNEL_COUNT) + CHANNEL_ALPHA];
    const float cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 1;
    if (cutoff <= 0) {
        return {.alphas = vec3(1), .plane = {.first_word = ABSENT}};
    }
    const std::vector<Float2>& uvs = primitive.uvs.at(channel.uv_set);
    glm::mat3x2 texels;
    vec3 alphas;
    for (int corner = 0; corner < 3; ++corner) {
        const vec3 uv(uvs.empty() ? vec2(0) : to_glm(uvs[vertices[corner]]), 1);
        texels[corner] = {dot(channel.to_column, uv), dot(channel.to_row, uv)};
        alphas[corner] = channel.factor * (primitive.colors.empty() ? 1 : primitive.colors[vertices[corner]][3]);
    }
    return {texels[0], texels[1] - texels[0], texels[2] - texels[0], alphas / cutoff, channel.plane};
}

Opacity Surfaces::opacity(const Coverage& coverage) const {
    const vec2 lower = coverage.texel_origin + min(vec2(0), min(coverage.texel_edge_1, coverage.texel_edge_2));
    const vec2 upper = coverage.texel_origin + max(vec2(0), max(coverage.texel_edge_1, coverage.texel_edge_2));
    const TexelRange texels = planes.range(coverage.plane, lower, upper);
    const vec3 least = coverage.alphas * static_cast<float>(texels.least);
    const vec3 most = coverage.alphas * static_cast<float>(texels.most);
    if (all(greaterThanEqual(least, vec3(255)))) {
        return Opacity::opaque;
    }
    const bool blended = (coverage.plane.modes & PLANE_BLENDED) != 0;
    return all(blended ? lessThanEqual(most, vec3(0)) : lessThan(most, vec3(255))) ? Opacity::clear : Opacity::mixed;
}

}  // namespace dapple::trace

namespace dapple {

EffectOnRays effect_on_rays(const Material& before, const Material& after) {
    const auto built_in = [](const Material& material) {
        const bool has_alpha = material.alpha_mode != AlphaMode::opaque;
        return std::tuple(trace::mask_of(material), trace::is_single_sided(material), material.alpha_mode,
                          has_alpha ? material.base_color[3] : 1, has_alpha ? material.alpha_cutoff : 1,
                          trace::medium_of(material).absorption != vec3(0));
    };
    const bool is_glass = trace::mask_of(after) == MASK_GLASS;
    const bool reads_textures = is_glass || after.alpha_mode != AlphaMode::opaque;
    if (built_in(before) != built_in(after) ||
        (reads_textures && !std::ranges::equal(before.textures, after.textures, is_same_texture))) {
        return EffectOnRays::rebuild;
    }
    return is_glass ? EffectOnRays::tint : EffectOnRays::nothing;
}

}  // namespace dapple
