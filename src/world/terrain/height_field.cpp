#include <xxhash.h>

#include <cstring>

#include "base/cache.h"
#include "base/log.h"
#include "base/parallel.h"
#include "world/terrain/erosion.h"
#include "world/terrain/grid.h"
#include "world/terrain/rivers.h"
#include "world/validate.h"

namespace dapple::land {
namespace {

constexpr std::uint64_t field_version = 2;  // Raise it when a recipe comes to give other land
constexpr uint fewest_cells_to_save = 256;
constexpr float crumbling_rounds = 8;

/// From 0 to 1. Crests are sharp where noise crosses zero, and finer ones grow on coarser ones (Musgrave's ridged
/// multifractal).
float mountains(vec2 place, const TerrainRecipe& recipe, int octaves) {
    place += 0.22F * vec2(fractal(place * 1.3F, recipe.seed + 50, 2), fractal(place * 1.3F, recipe.seed + 60, 2));
    float hills = 0;
    float crests = 0;
    float strength = 0.5F;
    float ground = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        const float value = noise(place, recipe.seed + octave);
        const float crest = std::max(1 - std::abs(value), 0.0F);
        hills += strength * (0.5F + (0.6F * value));
        crests += strength * crest * crest * ground;
        ground = std::min(0.25F + (1.2F * crest * crest * ground), 1.0F);
        place = glm::mat2(1.6F, 1.2F, -1.2F, 1.6F) * place + 3.7F;
        strength *= 0.47F;
    }
    return glm::mix(hills, crests, recipe.ridges);
}

float mapped_height(const TerrainRecipe& recipe, vec2 share) {
    const ivec2 size = to_glm(recipe.height_map_size);
    const vec2 place = share * vec2(size - 1);
    const auto at = [&](int x, int y) {
        const ivec2 texel = min(ivec2(place) + ivec2(x, y), size - 1);
        return recipe.height_map[(static_cast<std::size_t>(texel.y) * size.x) + texel.x];
    };
    const vec2 blend = fract(place);
    return glm::mix(glm::mix(at(0, 0), at(1, 0), blend.x), glm::mix(at(0, 1), at(1, 1), blend.x), blend.y);
}

/// Calls visit(height, share) for each sample, with its place from 0 to 1.
template <typename Visit>
void for_each_sample(HeightField& field, const Visit& visit) {
    run_jobs(field.side, [&](std::size_t z) {
        for (std::size_t x = 0; x < field.side; ++x) {
            visit(field.heights[(z * field.side) + x], vec2(x, z) / static_cast<float>(field.side - 1));
        }
    });
}

HeightField new_field(const TerrainRecipe& recipe) {
    HeightField field{.size = recipe.size, .side = recipe.resolution + 1};
    field.heights.resize(std::size_t{field.side} * field.side);
    const float features = static_cast<float>(recipe.size) / recipe.feature_size;
    const int octaves = std::max(static_cast<int>(std::log2(static_cast<float>(recipe.resolution) / features)), 1);
    for_each_sample(field, [&](float& height, vec2 share) {
        height = recipe.height * (recipe.height_map.empty() ? mountains((share - 0.5F) * features, recipe, octaves)
                                                            : mapped_height(recipe, share));
    });
    const RiverMap rivers = recipe.rivers.empty() ? RiverMap() : map_rivers(field, recipe);
    if (!recipe.rivers.empty()) {
        shape_valleys(field, rivers, recipe);
    }
    if (recipe.hydraulic_erosion > 0) {
        const std::vector<float> before = field.heights;
        erode_by_rain(field, recipe.hydraulic_erosion, recipe.seed);
        // A river clears away the soil that would bury its valley.
        for (std::size_t index = 0; index < rivers.distances.size(); ++index) {
            const float gained = std::max(field.heights[index] - before[index], 0.0F);
            field.heights[index] -= gained * smooth(0.5F * recipe.rivers[rivers.rivers[index]].valley_width + 1, 0,
                                                    rivers.distances[index]);
        }
    }
    if (recipe.terraces > 0 && recipe.height > 0) {
        const float step = recipe.height / 7;
        for_each_sample(field, [&](float& height, vec2 share) {
            const vec2 place = (share - 0.5F) * features;
            const float within = glm::fract((height / step) + (0.8F * fractal(place * 2.0F, recipe.seed + 70, 3)));
            const float strength = recipe.terraces * smooth(0.5F * step, 2 * step, height) *
                                   smooth(-0.5F, 0.3F, noise(place * 3.0F, recipe.seed + 80));
            height += strength * step * (smooth(0.3F, 0.7F, within) - within);
        });
    }
    erode_by_crumbling(field, recipe.talus, static_cast<int>(std::ceil(crumbling_rounds * recipe.thermal_erosion)));
    if (!recipe.rivers.empty()) {
        carve_beds(field, rivers, recipe);
    }
    return field;
}

std::string cache_name(const TerrainRecipe& recipe) {
    std::vector<double> numbers{recipe.size,
                                double(recipe.resolution),
                                recipe.height,
                                recipe.ridges,
                                recipe.feature_size,
                                recipe.terraces,
                                recipe.talus,
                                recipe.hydraulic_erosion,
                                recipe.thermal_erosion,
                                double(recipe.seed),
                                double(recipe.height_map_size.width)};
    for (const RiverRecipe& river : recipe.rivers) {
        numbers.append_range(std::array{river.level[0], river.level[1], river.width, river.depth, river.valley_width,
                                        river.meander, static_cast<float>(river.course.size())});
        for (const MapPoint& point : river.course) {
            numbers.append_range(point);
        }
    }
    const std::span map(recipe.height_map);
    const XXH128_hash_t hashed =
        XXH3_128bits_withSeed(numbers.data(), std::span(numbers).size_bytes(),
                              XXH3_64bits_withSeed(map.data(), map.size_bytes(), field_version));
    return fmt::format("terrain-{:016x}{:016x}", hashed.high64, hashed.low64);
}

std::vector<std::vector<float>*> planes_of(HeightField& field, const TerrainRecipe& recipe) {
    std::vector<std::vector<float>*> planes;
    planes.reserve(4);
    planes.push_back(&field.heights);
    if (recipe.hydraulic_erosion > 0) {
        planes.push_back(&field.moisture);
    }
    if (!recipe.rivers.empty()) {
        planes.append_range(std::array{&field.water_distance, &field.water_level});
    }
    return planes;
}

HeightField cached_field(const TerrainRecipe& recipe) {
    HeightField field{.size = recipe.size, .side = recipe.resolution + 1};
    const std::size_t count = std::size_t{field.side} * field.side;
    const std::size_t plane_bytes = count * sizeof(float);
    const std::vector<std::vector<float>*> planes = planes_of(field, recipe);
    const std::string name = cache_name(recipe);
    if (const auto saved = read_cache(name); saved && saved->size() == planes.size() * plane_bytes) {
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
            planes[plane]->resize(count);
            std::memcpy(planes[plane]->data(), &(*saved)[plane * plane_bytes], plane_bytes);
        }
        return field;
    }
    field = new_field(recipe);
    std::vector<std::uint8_t> bytes(planes.size() * plane_bytes);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        std::memcpy(&bytes[plane * plane_bytes], planes[plane]->data(), plane_bytes);
    }
    write_cache(name, std::move(bytes));
    trim_cache();
    return field;
}

}  // namespace
}  // namespace dapple::land

namespace dapple {

std::shared_ptr<const HeightField> make_height_field(const TerrainRecipe& recipe) {
    land::validate(recipe);
    return std::make_shared<const HeightField>(
        recipe.resolution < land::fewest_cells_to_save ? land::new_field(recipe) : land::cached_field(recipe));
}

}  // namespace dapple
