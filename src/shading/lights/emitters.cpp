#include "shading/lights/emitters.h"

#include <algorithm>

#include "scene/texture_lookup.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr std::size_t most_emitters = 1U << 20U;

/// Emission averaged over all surfaces, in the units where 1 is white, that can light a scene by itself.
constexpr double self_lit_luminance = 0.03;

/// Models are authored for viewers in which emission of 1 is about as bright as sunlit white.
constexpr float default_sky_intensity = 3.5e-5F;

/// The mean of an emissive texture over a triangle, from a number of texels that grows with its size.
vec3 mean_texel(const Image& image, const Texture& texture, const Primitive& primitive, uint triangle) {
    if (image.format != TexelFormat::rgba8 || primitive.uvs.at(texture.uv_set).empty()) {
        return vec3(0.5F);
    }
    const glm::mat3x2 corners = texture_corners(texture, primitive, triangle);
    const vec2 size = to_glm(image.size);
    const float texels =
        std::abs(glm::determinant(glm::mat2(corners[1] - corners[0], corners[2] - corners[0]))) * size.x * size.y / 2;
    const int count = texels > 16 ? static_cast<int>(std::min(texels / 4, 1024.0F)) : 4;
    vec3 sum(0);
    for (int index = 0; index < count; ++index) {
        const float along = std::sqrt((static_cast<float>(index) + 0.5F) / static_cast<float>(count));
        const float across = glm::fract(static_cast<float>(index) * std::numbers::phi_v<float> + 0.5F);
        const vec3 encoded =
            nearest_texel(image, texture, corners * vec3(1 - along, along * (1 - across), along * across));
        sum += encoded * encoded;  // Near enough to sRGB for a sampling weight
    }
    return sum / static_cast<float>(count);
}

double area_of(const mat3& corners) {
    return glm::length(glm::cross(dvec3(corners[1] - corners[0]), dvec3(corners[2] - corners[0]))) / 2;
}

double total_area(const Geometry& geometry) {
    constexpr uint most_triangles = 256;  // Of each instance, evenly spaced
    double area = 0;
    for (uint instance = 0; instance < geometry.instances.size(); ++instance) {
        const uint count = geometry.triangle_count(instance);
        const uint stride = divide_up(count, most_triangles);
        for (uint triangle = 0; triangle < count; triangle += stride) {
            area += area_of(world_corners(geometry, instance, triangle)) * stride;
        }
    }
    return area;
}

bool lights_itself(const Geometry& geometry, std::span<const TriangleLight> emitters) {
    const Scene& scene = geometry.scene;
    if (std::ranges::any_of(scene.nodes, [](const Node& node) { return node.light != none; })) {
        return true;
    }
    double emitted = 0;
    float brightest = 0;
    for (const TriangleLight& emitter : emitters) {
        emitted += luminance(emitter.radiance) * area_of(world_corners(geometry, emitter.instance, emitter.triangle));
        brightest = std::max(brightest, luminance(emitter.radiance));
    }
    // An author who placed a camera and a lamp brighter than white has lit the scene, however large it is.
    const bool staged = brightest > 1 && !camera_nodes(scene).empty();
    return staged || (emitted > 0 && emitted >= self_lit_luminance * total_area(geometry));
}

}  // namespace

mat3 world_corners(const Geometry& geometry, uint instance, uint triangle) {
    const Part& part = geometry.parts[geometry.placements[instance].part];
    const Instance& placed = geometry.instances[instance];
    mat3 corners;
    for (int corner = 0; corner < 3; ++corner) {
        const uint vertex = part.source->indices[std::size_t{3} * triangle + corner];
        corners[corner] = placed.world_from_mesh * vec4(geometry.rest_positions(part)[vertex], 1);
    }
    if (placed.handedness < 0) {
        std::swap(corners[1], corners[2]);
    }
    return corners;
}

std::vector<TriangleLight> find_emitters(const Geometry& geometry) {
    std::vector<TriangleLight> emitters;
    for (uint instance = 0; instance < geometry.instances.size(); ++instance) {
        const Material& material = geometry.scene.materials[geometry.instances[instance].material];
        const uint count = geometry.triangle_count(instance);
        if (luminance(to_glm(material.emissive)) <= 0 || material.unlit || geometry.placements[instance].deforms ||
            emitters.size() + count > most_emitters) {
            continue;
        }
        const Primitive& primitive = *geometry.parts[geometry.placements[instance].part].source;
        const Texture& texture = material.texture(TextureSlot::emissive);
        const bool varies = texture.image != none || material.alpha_mode != AlphaMode::opaque;
        const uint flags = (material.double_sided ? LIGHT_TWO_SIDED : 0) | (varies ? LIGHT_TEXTURED : 0) |
                           (material.emission_casts_shadows ? LIGHT_CASTS_SHADOWS : 0);
        for (uint triangle = 0; triangle < count; ++triangle) {
            vec3 radiance = to_glm(material.emissive);
            if (texture.image != none) {
                radiance *= mean_texel(geometry.scene.images[texture.image], texture, primitive, triangle);
            }
            if (luminance(radiance) > 0) {
                emitters.push_back({.radiance = radiance, .flags = flags, .instance = instance, .triangle = triangle});
            }
        }
    }
    return emitters;
}

std::optional<vec3> shining_direction(const Light& light, const dmat4& world_from_node) {
    const dvec3 back(world_from_node[2]);
    const bool shines = glm::length(back) > 0 && luminance(to_glm(light.color)) * light.intensity > 0;
    return shines ? std::optional<vec3>(-glm::normalize(back)) : std::nullopt;
}

Environment default_environment(const Geometry& geometry, std::span<const TriangleLight> emitters) {
    if (lights_itself(geometry, emitters)) {
        return {};
    }
    return {.type = EnvironmentType::sky, .intensity = default_sky_intensity};
}

}  // namespace dapple
