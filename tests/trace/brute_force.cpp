#include "brute_force.h"

#include <algorithm>
#include <map>

#include "trace/candidate.h"

namespace dapple {
namespace {

constexpr double rounding = 2e-5;  // Metres, in a scene a few metres across
constexpr double alpha_rounding = 5e-3;

int wrapped(double coordinate, uint size, Wrap wrap) {
    const int texel = static_cast<int>(coordinate);
    const int count = static_cast<int>(size);
    const int within_two = ((texel % (2 * count)) + (2 * count)) % (2 * count);
    if (wrap == Wrap::clamp) {
        return std::clamp(texel, 0, count - 1);
    }
    return wrap == Wrap::repeat || within_two < count ? within_two % count : (2 * count) - 1 - within_two;
}

double reflectance(double cosine, double ior) {
    const double refracted = std::sqrt(1 - ((1 - (cosine * cosine)) / (ior * ior)));
    return (std::pow((cosine - (ior * refracted)) / (cosine + (ior * refracted)), 2) +
            std::pow((refracted - (ior * cosine)) / (refracted + (ior * cosine)), 2)) /
           2;
}

uint expected_mask(const Material& material) {
    return material.transmission > 0 ? MASK_GLASS
                                     : (material.alpha_mode == AlphaMode::blend ? MASK_BLENDED : MASK_SOLID);
}

bool is_in_reach(BruteForce::Crossing& crossing, const Ray& ray) {
    crossing.doubtful |=
        std::min(std::abs(crossing.distance), std::abs(crossing.distance - ray.reach)) < crossing.tolerance;
    return ray.reach > 0 && crossing.distance > -crossing.tolerance &&
           crossing.distance < ray.reach + crossing.tolerance;
}

bool passes(BruteForce::Crossing& crossing, double alpha, double threshold) {
    crossing.doubtful |= std::abs(alpha - threshold) < alpha_rounding;
    return crossing.doubtful || alpha >= threshold;
}

}  // namespace

BruteForce::BruteForce(const Geometry& source, double time) : geometry(source) {
    const Scene& scene = geometry.scene;
    const Pose pose = pose_at(scene, time);
    for (uint instance = 0; instance < geometry.placements.size(); ++instance) {
        const Placement& placement = geometry.placements[instance];
        const Node& node = scene.nodes[placement.node];
        const Primitive& primitive = *geometry.parts[placement.part].source;
        const dmat4 transform = pose.world_from_node[placement.node] *
                                (placement.copy != none ? to_glm(node.instances[placement.copy]) : dmat4(1));
        const auto joints = node.skin != none ? joint_matrices(scene.skins[node.skin], pose) : std::vector<dmat4>();
        const auto posed = [&](uint vertex) {
            dvec4 position(to_glm(primitive.positions[vertex]), 1);
            for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
                position += dvec4(to_glm(primitive.targets[target].positions[vertex]), 0) *
                            double{pose.morph_weights[placement.node][target]};
            }
            dmat4 blended = joints.empty() ? transform : dmat4(0);
            for (std::size_t slot = 0; slot < 4 && !joints.empty(); ++slot) {
                const JointInfluence& influence = primitive.influences[0][vertex];
                blended += joints[influence.joints.at(slot)] * double{influence.weights.at(slot)};
            }
            return dvec3(blended * position);
        };
        for (uint triangle = 0; triangle < primitive.indices.size() / 3; ++triangle) {
            const uint* vertices = &primitive.indices[3 * triangle];
            faces.push_back({{posed(vertices[0]), posed(vertices[1]), posed(vertices[2])},
                             determinant(transform) < 0,
                             instance,
                             triangle});
        }
    }
}

const Material& BruteForce::material_of(uint instance) const {
    return geometry.scene.materials[geometry.instances[instance].material];
}

/// Of the whole line, both ways, with the faces that the ray's flags let it meet.
std::vector<BruteForce::Crossing> BruteForce::line_crossings(const Ray& ray) const {
    const dvec3 direction(ray.direction);
    std::vector<Crossing> crossings;
    for (const Face& face : faces) {
        const dmat3 corners = face.corners - dmat3(ray.origin, ray.origin, ray.origin);
        const dvec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        // A ray in the triangle's plane may meet it anywhere or not at all.
        const double facing = dot(normal, direction) != 0 ? dot(normal, direction) : 1e-20 * length(normal);
        dvec3 weights;
        dvec3 margins;  // How far the line passes inside each edge
        for (int corner = 0; corner < 3; ++corner) {
            const dvec3 across = cross(corners[(corner + 2) % 3] - corners[(corner + 1) % 3], direction);
            weights[corner] = dot(across, corners[(corner + 1) % 3]) / facing;
            margins[corner] = weights[corner] * std::abs(facing) / length(across);
        }
        const Material& material = material_of(face.instance);
        if (normal == dvec3(0) || any(lessThan(margins, dvec3(-rounding))) ||
            (expected_mask(material) & ray.flags) == 0) {
            continue;
        }
        const double cosine = std::abs(facing) / length(normal);
        const Crossing crossing{.instance = face.instance,
                                .triangle = face.triangle,
                                .distance = dot(normal, corners[0]) / facing,
                                .tolerance = 4 * rounding / cosine,
                                .doubtful = any(lessThan(margins, dvec3(rounding))),
                                .front = (facing < 0) != face.mirrored,
                                .cosine = cosine,
                                .weights = clamp(weights, 0.0, 1.0)};
        if (crossing.front || crossing.doubtful || material.double_sided || material.solid ||
            (ray.flags & RAY_SKIPS_BACKS) == 0) {
            crossings.push_back(crossing);
        }
    }
    std::ranges::sort(crossings, {}, &Crossing::distance);
    return crossings;
}

dvec4 BruteForce::texture_at(Crossing& crossing, TextureSlot slot) const {
    const Texture& texture = material_of(crossing.instance).texture(slot);
    if (texture.image == none) {
        return dvec4(1);
    }
    const Primitive& primitive = *geometry.parts[geometry.placements[crossing.instance].part].source;
    const Image& image = geometry.scene.images[texture.image];
    dvec2 uv(0);
    for (int corner = 0; corner < 3; ++corner) {
        const uint vertex = primitive.indices[(3 * crossing.triangle) + corner];
        uv += dvec2(to_glm(primitive.uvs.at(texture.uv_set)[vertex])) * crossing.weights[corner];
    }
    const auto& matrix = texture.transform;
    const dvec2 at = dvec2((matrix[0] * uv.x) + (matrix[1] * uv.y) + matrix[2],
                           (matrix[3] * uv.x) + (matrix[4] * uv.y) + matrix[5]) *
                     dvec2(to_glm(image.size));
    const auto texel = [&](dvec2 place) {
        const std::uint8_t* bytes =
            &image.levels[0][4 * ((wrapped(place.y, image.size.height, texture.wrap_v) * image.size.width) +
                                  wrapped(place.x, image.size.width, texture.wrap_u))];
        dvec4 value = dvec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0;
        for (int channel = 0; channel < 3 && slot == TextureSlot::base_color; ++channel) {
            const double encoded = value[channel];
            value[channel] = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
        }
        return value;
    };
    // At a grazing angle, floats place the hit too loosely to tell one texel from the next.
    crossing.doubtful |= crossing.cosine < 0.02;
    if (texture.nearest) {
        crossing.doubtful |= any(lessThan(abs(at - round(at)), dvec2(alpha_rounding)));
        return texel(floor(at));
    }
    const dvec2 corner = floor(at - 0.5);
    const dvec2 share = at - 0.5 - corner;
    return mix(mix(texel(corner), texel(corner + dvec2(1, 0)), share.x),
               mix(texel(corner + dvec2(0, 1)), texel(corner + 1.0), share.x), share.y);
}

dvec4 BruteForce::color_at(Crossing& crossing) const {
    const Primitive& primitive = *geometry.parts[geometry.placements[crossing.instance].part].source;
    dvec4 vertex_color(primitive.colors.empty() ? 1 : 0);
    for (int corner = 0; corner < 3 && !primitive.colors.empty(); ++corner) {
        const uint vertex = primitive.indices[(3 * crossing.triangle) + corner];
        vertex_color += dvec4(to_glm(primitive.colors[vertex])) * crossing.weights[corner];
    }
    return vertex_color * dvec4(to_glm(material_of(crossing.instance).base_color)) *
           texture_at(crossing, TextureSlot::base_color);
}

std::vector<BruteForce::Crossing> BruteForce::hits(const Ray& ray) const {
    std::vector<Crossing> met;
    for (Crossing crossing : line_crossings(ray)) {
        const Material& material = material_of(crossing.instance);
        const double threshold = material.alpha_mode == AlphaMode::mask
                                     ? material.alpha_cutoff
                                     : trace::blend_threshold(ray.flags, crossing.instance, crossing.triangle);
        if (is_in_reach(crossing, ray) &&
            (material.alpha_mode == AlphaMode::opaque || passes(crossing, color_at(crossing).a, threshold))) {
            met.push_back(crossing);
        }
    }
    return met;
}

dvec3 BruteForce::glass_share(Crossing& crossing) const {
    const Material& material = material_of(crossing.instance);
    const dvec3 color(color_at(crossing));
    return (material.solid ? sqrt(color) : color) * (1 - reflectance(crossing.cosine, material.ior)) *
           (1 - (material.metallic * texture_at(crossing, TextureSlot::metallic_roughness).b)) *
           (material.transmission * texture_at(crossing, TextureSlot::transmission).r);
}

std::optional<dvec3> BruteForce::transmittance(const Ray& ray) const {
    dvec3 share(1);
    bool doubtful = false;
    std::map<uint, double> lengths_inside;
    for (Crossing crossing : line_crossings(ray)) {
        const Material& material = material_of(crossing.instance);
        if (material.solid) {
            const double along = std::clamp<double>(crossing.distance, 0, ray.reach);
            lengths_inside[crossing.instance] += crossing.front ? -along : along;
            doubtful |= crossing.doubtful || crossing.tolerance > alpha_rounding;
        }
        const double alpha = color_at(crossing).a;
        if (!is_in_reach(crossing, ray) ||
            (material.alpha_mode == AlphaMode::mask && !passes(crossing, alpha, material.alpha_cutoff))) {
            continue;
        }
        const double present = material.alpha_mode == AlphaMode::blend ? alpha : 1;
        share *= 1 - present + (present * (material.transmission > 0 ? glass_share(crossing) : dvec3(0)));
        if (expected_mask(material) == MASK_SOLID && !crossing.doubtful) {
            return dvec3(0);
        }
        doubtful |= crossing.doubtful;
    }
    for (const auto& [instance, length] : lengths_inside) {
        const Material& material = material_of(instance);
        share *= pow(dvec3(to_glm(material.attenuation_color)), dvec3(length / material.attenuation_distance));
    }
    return doubtful ? std::nullopt : std::optional(share);
}

}  // namespace dapple
