#include "world/tiers.h"

#include <algorithm>
#include <map>

namespace dapple::land {
namespace {

/// In its own sizes: a plant is a dozen pixels high there, in a 1080p picture.
constexpr float usual_range = 90;
constexpr float least_range = 40;

constexpr double largest_sector = 128;
constexpr double smallest_sector = 32;

}  // namespace

Bounds bounds_of(const Mesh& mesh) {
    Bounds bounds;
    for (const Primitive& primitive : mesh.primitives) {
        for (const Float3& position : primitive.positions) {
            bounds.grow(to_glm(position));
        }
    }
    return bounds;
}

float range_of(const Scene& scene, const Species& species) {
    if (species.range > 0) {
        return species.range;
    }
    const vec3 extent = bounds_of(scene.meshes[species.meshes.front()]).extent();
    return std::max(usual_range * std::max({extent.x, extent.y, extent.z}), least_range);
}

std::vector<Tier> tiers_of(const Scene& scene, const Landscape& landscape) {
    // Rays must go through the trees of all tiers that overlap, so there are few: a factor of four apart.
    std::map<double, Tier> tiers;
    for (std::size_t index = 0; index < landscape.species.size(); ++index) {
        const double range = range_of(scene, landscape.species[index]);
        Tier& tier = tiers[std::ceil(std::log2(range / 160) / 2)];
        tier.species.resize(landscape.species.size());
        tier.species[index] = true;
        tier.range = std::max(tier.range, range);
    }
    std::vector<Tier> result;
    for (auto& [rank, tier] : tiers) {
        tier.sector_size = std::isinf(rank)
                               ? landscape.terrain.value().field->size
                               : std::clamp(smallest_sector * std::exp2(rank), smallest_sector, largest_sector);
        result.push_back(std::move(tier));
    }
    return result;
}

MapBounds sector_bounds(const Ground& ground, const Tier& tier, ivec2 sector) {
    return {ground.bounds().lower + dvec2(sector) * tier.sector_size,
            ground.bounds().lower + dvec2(sector + 1) * tier.sector_size};
}

}  // namespace dapple::land
