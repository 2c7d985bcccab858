#include "world/terrain/rivers.h"

#include "base/parallel.h"
#include "world/terrain/grid.h"
#include "world/validate.h"

namespace dapple::land {
namespace {

constexpr float bank_slope = 0.14F;
constexpr float surface_overlap = 0.6F;  // Of its half width, by which the water's mesh reaches under each bank

struct RiverPoint {
    vec2 place;
    float along = 0;
    float level = 0;
    float half_width = 0;
};

std::vector<RiverPoint> river_line(const RiverRecipe& river, uint seed) {
    const auto last = static_cast<int>(river.course.size()) - 1;
    const auto point = [&](int index) { return vec2(std::bit_cast<dvec2>(river.course[std::clamp(index, 0, last)])); };
    std::vector<RiverPoint> line;
    for (int span = 0; span < last; ++span) {
        const vec2 from = point(span);
        const vec2 to = point(span + 1);
        const vec2 leaving = (to - point(span - 1)) * (span == 0 ? 1 : 0.5F);
        const vec2 arriving = (point(span + 2) - from) * (span + 1 == last ? 1 : 0.5F);
        const int steps = static_cast<int>(std::clamp(3 * distance(from, to) / river.width, 2.0F, 1024.0F));
        for (int step = 0; step < steps + (span + 1 == last ? 1 : 0); ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(steps);
            vec2 place = glm::mix(from, to, smooth(0, 1, t)) + t * (1 - t) * (leaving * (1 - t) - arriving * t);
            const vec2 bends = place / (8 * std::max(river.width, river.meander));
            place += river.meander * vec2(noise(bends, seed + 31), noise(bends, seed + 32));
            line.push_back({place, line.empty() ? 0 : line.back().along + distance(place, line.back().place)});
        }
    }
    for (RiverPoint& entry : line) {
        entry.level = glm::mix(river.level[0], river.level[1], entry.along / line.back().along);
        entry.half_width =
            0.5F * river.width * (1 + (0.25F * noise(vec2(entry.along / (4 * river.width), 0.5F), seed)));
    }
    return line;
}

struct Reach {
    RiverPoint from;
    RiverPoint to;
    std::uint8_t river = 0;

    /// The distance from the water's edge, and the level.
    [[nodiscard]] vec2 seen_from(vec2 place) const {
        const vec2 way = to.place - from.place;
        const float t = std::clamp(dot(place - from.place, way) / std::max(dot(way, way), 1e-12F), 0.0F, 1.0F);
        return {distance(place, from.place + way * t) - glm::mix(from.half_width, to.half_width, t),
                glm::mix(from.level, to.level, t)};
    }
};

vec2 sample_place(const HeightField& field, std::size_t x, std::size_t z) {
    return (vec2(x, z) / static_cast<float>(field.side - 1) - 0.5F) * static_cast<float>(field.size);
}

}  // namespace

RiverMap map_rivers(const HeightField& field, const TerrainRecipe& recipe) {
    std::vector<Reach> reaches;
    for (std::size_t river = 0; river < recipe.rivers.size(); ++river) {
        const std::vector<RiverPoint> line = river_line(recipe.rivers[river], recipe.seed);
        for (std::size_t index = 1; index < line.size(); ++index) {
            reaches.push_back({line[index - 1], line[index], static_cast<std::uint8_t>(river)});
        }
    }
    const std::size_t count = field.heights.size();
    RiverMap map{std::vector(count, infinity), std::vector<float>(count), std::vector<std::uint8_t>(count)};

    // Only the reaches that are nearest to the corners of a block, or close to it, are tried within it.
    constexpr std::size_t block = 8;
    const std::size_t blocks = divide_up<std::size_t>(field.side, block);
    const float diagonal = distance(sample_place(field, 0, 0), sample_place(field, block, block));
    run_jobs(blocks * blocks, [&](std::size_t job) {
        const std::size_t left = job % blocks * block;
        const std::size_t top = job / blocks * block;
        const vec2 middle = sample_place(field, left + (block / 2), top + (block / 2));
        std::vector<float> gaps(reaches.size());
        std::ranges::transform(reaches, gaps.begin(), [&](const Reach& reach) { return reach.seen_from(middle).x; });
        const float least = std::ranges::min(gaps);
        const float slack = diagonal * std::min(1.0F, 2 * diagonal / std::max(least, 1e-3F));
        for (std::size_t index = 0; index < reaches.size(); ++index) {
            for (std::size_t at = 0; gaps[index] <= least + slack && at < block * block; ++at) {
                const std::size_t x = std::min<std::size_t>(left + (at % block), field.side - 1);
                const std::size_t z = std::min<std::size_t>(top + (at / block), field.side - 1);
                const std::size_t sample = (z * field.side) + x;
                if (const vec2 seen = reaches[index].seen_from(sample_place(field, x, z));
                    seen.x < map.distances[sample]) {
                    map.distances[sample] = seen.x;
                    map.levels[sample] = seen.y;
                    map.rivers[sample] = reaches[index].river;
                }
            }
        }
    });
    return map;
}

void shape_valleys(HeightField& field, const RiverMap& map, const TerrainRecipe& recipe) {
    // Both maps have creases and steps half way between two bends.
    const auto side = static_cast<int>(field.side);
    std::vector<float> shares(field.heights.size());
    for (std::size_t index = 0; index < shares.size(); ++index) {
        const RiverRecipe& river = recipe.rivers[map.rivers[index]];
        shares[index] = std::min(2 * map.distances[index] / std::max(river.valley_width, river.width), 2.0F);
    }
    shares = blurred({shares, side}, side / 128);
    const std::vector<float> levels = blurred({map.levels, side}, side / 64);
    run_jobs(field.side, [&](std::size_t z) {
        for (std::size_t x = 0; x < field.side; ++x) {
            const std::size_t index = (z * field.side) + x;
            const float spurs =
                1 + (0.4F * fractal(sample_place(field, x, z) * 2.0F / recipe.feature_size, recipe.seed + 40, 3));
            const float share = std::max(shares[index] * spurs, 0.0F);
            const float kept = (0.1F * std::min(share, 1.0F)) + (0.9F * smooth(0.2F, 1.1F, share));
            field.heights[index] = glm::mix(levels[index] + 1, field.heights[index], kept);
        }
    });
}

void carve_beds(HeightField& field, const RiverMap& map, const TerrainRecipe& recipe) {
    for (std::size_t index = 0; index < field.heights.size(); ++index) {
        const RiverRecipe& river = recipe.rivers[map.rivers[index]];
        const float from_edge = map.distances[index];
        const float level = map.levels[index];
        const float bank = level + (bank_slope * from_edge);
        float& height = field.heights[index];
        if (from_edge < 0) {
            height = glm::mix(std::max(bank, level - river.depth), level - river.depth,
                              smooth(0, 0.4F * river.width, -from_edge));
        } else {
            const float dry = level + std::min(bank_slope * from_edge, 0.8F);
            height = glm::mix(height, std::max(height, dry), smooth(6 * river.width, 3 * river.width, from_edge));
            height = glm::mix(bank, height, smooth(0.1F * river.width, river.width, from_edge));
        }
    }
    field.water_distance = map.distances;
    field.water_level = map.levels;
}

}  // namespace dapple::land

namespace dapple {

Primitive make_river_surface(const RiverRecipe& recipe, std::uint32_t seed) {
    land::validate(recipe);
    const std::vector<land::RiverPoint> line = land::river_line(recipe, seed);
    Primitive surface;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const land::RiverPoint& point = line[index];
        const vec2 way = line[std::min(index + 1, line.size() - 1)].place - line[index - (index > 0 ? 1 : 0)].place;
        const vec2 left = dot(way, way) > 0 ? normalize(vec2(way.y, -way.x)) : vec2(1, 0);
        for (const float side : {-1.0F, 1.0F}) {
            const float across = side * point.half_width * (1 + land::surface_overlap);
            const vec2 place = point.place + left * across;
            surface.positions.push_back({place.x, point.level, place.y});
            surface.normals.push_back({0, 1, 0});
            surface.tangents.push_back({left.x, 0, left.y, 1});
            surface.uvs[0].push_back({across, point.along});
        }
        if (const auto first = static_cast<uint>(2 * index); index > 0) {
            surface.indices.append_range(std::array{first - 2, first, first - 1, first - 1, first, first + 1});
        }
    }
    return surface;
}

}  // namespace dapple
