#include "world/terrain/ground.h"

#include "world/terrain/grid.h"

namespace dapple::land {
namespace {

float within(const Interval& interval, float value) {
    if (interval.fade <= 0) {
        return value >= interval.least && value <= interval.most ? 1 : 0;
    }
    const float half = interval.fade / 2;
    return (std::isinf(interval.least) ? 1 : smooth(-half, half, value - interval.least)) *
           (std::isinf(interval.most) ? 1 : smooth(-half, half, interval.most - value));
}

float within_patches(const Habitat& habitat, vec3 position) {
    // The noise is near enough to normal that a logistic curve turns it into an even spread from 0 to 1.
    constexpr float steepness = 4.4F;
    const vec2 place = vec2(position.x, position.z) / habitat.patch_size;
    const float rank = 1 / (1 + std::exp(steepness * fractal(place, habitat.patch_seed, 3, 0.45F)));
    const float edge = std::min({0.12F, habitat.patch_share, 1 - habitat.patch_share}) + 1e-6F;
    return smooth(habitat.patch_share + edge, habitat.patch_share - edge, rank);
}

dvec2 turned(dvec2 place, double turn) {
    return {(std::cos(turn) * place.x) + (std::sin(turn) * place.y),
            (std::cos(turn) * place.y) - (std::sin(turn) * place.x)};
}

}  // namespace

float suitability(std::span<const Habitat> habitats, const Spot& spot) {
    float product = 1;
    for (const Habitat& habitat : habitats) {
        float share = within(habitat.height, spot.position.y) * within(habitat.water_distance, spot.water_distance) *
                      within(habitat.moisture, spot.moisture);
        if (share > 0 && habitat.slope != Interval()) {
            share *= within(habitat.slope, std::acos(std::clamp(spot.normal.y, -1.0F, 1.0F)));
        }
        if (share > 0 && habitat.patch_size > 0) {
            share *= within_patches(habitat, spot.position);
        }
        product *= habitat.inverted ? 1 - share : share;
        if (product == 0) {
            break;
        }
    }
    return product;
}

uvec2 layer_shares(std::span<const SurfaceLayer> layers, const Spot& spot, float distance) {
    uvec2 bytes(0);
    uint left = 255;
    for (auto layer = static_cast<uint>(layers.size()); layer-- > 0 && left > 0;) {
        const float cover = layer == 0                               ? 1
                            : distance < layers[layer].from_distance ? 0
                                                                     : suitability(layers[layer].habitats, spot);
        const auto share = static_cast<uint>(std::lround(cover * static_cast<float>(left)));
        bytes[static_cast<int>(layer / 4)] |= share << (layer % 4 * 8);
        left -= share;
    }
    return bytes;
}

dvec3 Stamp::place(const dvec3& point) const {
    const dvec2 beside = turned(on_map(point), turn);
    return position + dvec3(beside.x, point.y, beside.y);
}

Stamp stamp_at(const TemplateSite& site, const dmat4& world_from_node) {
    return {site.level_template, world_from_node[3], std::atan2(-world_from_node[0].z, world_from_node[0].x)};
}

Ground::Ground(std::shared_ptr<const Landscape> source, std::vector<Stamp> placed)
    : landscape(std::move(source)),
      stamps(std::move(placed)),
      field(landscape->terrain.value().field.get()),
      cells_per_metre(static_cast<float>((field->side - 1) / field->size)) {}

vec2 Ground::in_cells(dvec2 place) const {
    return clamp(place / field->size + 0.5, 0.0, 1.0) * static_cast<double>(field->side - 1);
}

float Ground::read(const std::vector<float>& plane, dvec2 place, float otherwise) const {
    return plane.empty() ? otherwise : Grid{plane, static_cast<int>(field->side)}.linear(in_cells(place));
}

float Ground::bumps(dvec2 place, float steepness) const {
    const vec2 at = place;
    const uint seed = landscape->seed;
    const float dry = 0.25F + (0.75F * smooth(0, 8, read(field->water_distance, place, infinity)));
    float sum = dry * ((0.45F * noise(at / 9.0F, seed + 1)) + (0.13F * noise(at / 2.6F, seed + 2)));
    if (const float crags = smooth(0.65F, 1.3F, steepness); crags > 0) {
        sum += crags * ((9 * (0.35F - std::abs(noise(at / 26.0F, seed + 3)))) +
                        (3.5F * (0.35F - std::abs(noise(at / 8.0F, seed + 4)))));
    }
    return sum;
}

/// The height, and the slopes without bumps.
vec3 Ground::surface(dvec2 place) const {
    vec3 result = Grid{field->heights, static_cast<int>(field->side)}.cubic(in_cells(place)) *
                  vec3(1, cells_per_metre, cells_per_metre);
    if (const float roughness = landscape->terrain->roughness; roughness > 0) {
        result.x += roughness * bumps(place, length(vec2(result.y, result.z)));
    }
    for (const Stamp& stamp : stamps) {
        const LevelTemplate& shape = landscape->templates[stamp.level_template];
        const dvec2 offset = place - on_map(stamp.position);
        const float reach = shape.radius + shape.blend;
        if (dot(offset, offset) >= reach * reach) {
            continue;
        }
        const float cells = static_cast<float>(shape.side - 1) / (2 * shape.radius);
        vec3 own = Grid{shape.heights, static_cast<int>(shape.side)}.cubic(
            (vec2(turned(offset, -stamp.turn)) + shape.radius) * cells);
        own = vec3(own.x + stamp.position.y, turned(vec2(own.y, own.z) * cells, stamp.turn));
        const auto away = static_cast<float>(length(offset));
        if (away <= shape.radius) {
            result = own;
            continue;
        }
        const float t = (away - shape.radius) / shape.blend;
        const vec2 ramp = vec2(offset) / away * ((result.x - own.x) * 6 * t * (1 - t) / shape.blend);
        result = glm::mix(own, result, smooth(0, 1, t)) + vec3(0, ramp);
    }
    return result;
}

Spot Ground::spot(dvec2 place) const {
    const vec3 here = surface(place);
    return spot(place, here.x, normalize(vec3(-here.y, 1, -here.z)));
}

Spot Ground::spot(dvec2 place, float height, vec3 normal) const {
    return {vec3(place.x, height, place.y), normal, read(field->water_distance, place, infinity),
            read(field->moisture, place, Spot().moisture)};
}

std::optional<float> Ground::water_level(dvec2 place) const {
    constexpr float shore = 2;  // Metres by which bumps can move the water's edge
    const float level = read(field->water_level, place, 0);
    return read(field->water_distance, place, infinity) < shore && level > height(place) ? std::optional(level)
                                                                                         : std::nullopt;
}

bool Ground::is_cleared(dvec2 place) const {
    return std::ranges::any_of(stamps, [&](const Stamp& stamp) {
        const LevelTemplate& shape = landscape->templates[stamp.level_template];
        return shape.clears && distance(place, on_map(stamp.position)) < shape.radius;
    });
}

MapBounds Ground::reach_of(const Stamp& stamp) const {
    const LevelTemplate& shape = landscape->templates[stamp.level_template];
    double reach = shape.radius + shape.blend;
    for (const LandscapeObject& object : shape.objects) {
        reach = std::max(reach, length(on_map(to_glm(object.position))));
    }
    return {on_map(stamp.position) - reach, on_map(stamp.position) + reach};
}

}  // namespace dapple::land
