#include "world/terrain/erosion.h"

#include "base/parallel.h"
#include "world/terrain/grid.h"

namespace dapple::land {
namespace {

constexpr int drop_steps = 40;
constexpr float inertia = 0.25F;
constexpr float carrying = 1.3F;  // Soil that a drop at full speed holds, in units of its fall in one step
constexpr float digging = 0.2F;   // The shares of the difference from that amount that one step makes up
constexpr float settling = 0.06F;
constexpr float evaporation = 0.025F;
constexpr int coarsest_cells = 96;

/// Drops that run downhill, take up soil as they speed up and leave it as they slow down (Beyer, "Implementation of a
/// method for hydraulic erosion", 2015).
class Rain {
public:
    Rain(std::vector<float>& land, int samples, float cell_size)
        : flow(land.size()), heights(land), side(samples), cell(cell_size) {}

    void fall(vec2 place) {
        vec2 heading(0);
        float speed = 0;
        float water = 1;
        float soil = 0;
        vec3 here = surface(place);
        for (int step = 0; step < drop_steps; ++step) {
            heading = glm::mix(-vec2(here.y, here.z) / cell, heading * 0.3F, inertia);
            const float length = glm::length(heading);
            const vec2 next = place + heading / length;
            if (length < 1e-6F || !is_inside(next)) {
                break;
            }
            heading /= length;
            const vec3 there = surface(next);
            const float drop = here.x - there.x;
            speed = std::sqrt(std::max((0.7F * speed * speed) + (0.5F * drop / cell), 0.0F));
            const float spare = (std::max(drop, 0.0F) * std::min(speed, 1.0F) * water * carrying) - soil;
            const float taken =
                drop < 0 ? -std::min(soil, -drop) : std::min(spare * (spare > 0 ? digging : settling), drop);
            add(place, -taken);
            soil += taken;
            flow[index_of(place + 0.5F)] += water;
            water *= 1 - evaporation;
            place = next;
            here = there;
        }
    }

    [[nodiscard]] bool is_inside(vec2 place) const {
        return std::min(place.x, place.y) >= 1 && std::max(place.x, place.y) < static_cast<float>(side - 2);
    }

    std::vector<float> flow;

private:
    [[nodiscard]] std::size_t index_of(vec2 place) const {
        return (static_cast<std::size_t>(place.y) * side) + static_cast<int>(place.x);
    }

    [[nodiscard]] vec3 surface(vec2 place) const {
        const std::size_t first = index_of(place);
        const vec2 share = place - vec2(ivec2(place));
        const vec2 near(heights[first], heights[first + 1]);
        const vec2 far(heights[first + side], heights[first + side + 1]);
        const vec2 row = glm::mix(near, far, share.y);
        return {glm::mix(row.x, row.y, share.x), row.y - row.x, glm::mix(far.x - near.x, far.y - near.y, share.x)};
    }

    /// Over three by three samples: fewer would dig pits.
    void add(vec2 place, float amount) {
        const vec2 off = place - vec2(ivec2(place + 0.5F));
        const auto weights = [](float t) {
            return vec3(0.5F * (0.5F - t) * (0.5F - t), 0.75F - (t * t), 0.5F * (0.5F + t) * (0.5F + t));
        };
        const vec3 across = weights(off.x) * amount;
        const vec3 down = weights(off.y);
        std::size_t first = index_of(place + 0.5F) - side - 1;
        for (int row = 0; row < 3; ++row, first += side) {
            for (int column = 0; column < 3; ++column) {
                heights[first + column] += across[column] * down[row];
            }
        }
    }

    std::vector<float>& heights;
    int side;
    float cell;
};

/// Rains on every `stride`th sample, and spreads the change over the others.
void rain_at_stride(HeightField& field, int stride, float drops_per_cell, uint seed) {
    const Grid fine{field.heights, static_cast<int>(field.side)};
    const int side = divide_up(fine.side - 1, stride) + 1;
    std::vector<float> before(static_cast<std::size_t>(side) * side);
    for (int index = 0; index < side * side; ++index) {
        before[index] = fine.at(index % side * stride, index / side * stride);
    }
    std::vector<float> change = before;
    Rain rain(change, side, static_cast<float>(field.size * stride / (fine.side - 1)));

    // Block by block, so that the land that the drops run over stays in the cache.
    constexpr int block = 32;
    constexpr float drops_per_round = 0.125F;
    const int blocks = divide_up(side, block);
    const int rounds = static_cast<int>(std::ceil(drops_per_cell / drops_per_round));
    const auto drops = static_cast<int>(std::ceil(block * block * drops_per_cell / static_cast<float>(rounds)));
    Dice dice(hash(seed, stride));
    for (int turn = 0; turn < rounds * blocks * blocks; ++turn) {
        for (int drop = 0; drop < drops; ++drop) {
            const vec2 place =
                (vec2(turn % blocks, turn / blocks % blocks) + vec2{dice.share(), dice.share()}) * float{block};
            if (rain.is_inside(place)) {
                rain.fall(place);
            }
        }
    }

    for (std::size_t index = 0; index < change.size(); ++index) {
        change[index] -= before[index];
    }
    const std::vector<float> flow = blurred({rain.flow, side}, 1);
    const float usual_flow = 0.6F * drop_steps * drops_per_cell;
    run_jobs(field.side, [&](std::size_t z) {
        for (std::size_t x = 0; x < field.side; ++x) {
            const vec2 place = vec2(x, z) / static_cast<float>(stride);
            field.heights[(z * field.side) + x] += Grid{change, side}.cubic(place).x;
            const float wet = Grid{flow, side}.linear(place);
            field.moisture[(z * field.side) + x] += wet / (wet + usual_flow);
        }
    });
}

}  // namespace

std::vector<float> blurred(const Grid& grid, int reach) {
    std::vector<float> result(grid.values.begin(), grid.values.end());
    std::vector<float> turned(result.size());
    for (int axis = 0; axis < 2; ++axis) {
        const Grid source{result, grid.side};
        for (int z = 0; z < grid.side; ++z) {
            double sum = 0;
            for (int x = -reach; x < reach; ++x) {
                sum += source.at(x, z);
            }
            for (int x = 0; x < grid.side; ++x) {
                sum += source.at(x + reach, z);
                turned[(static_cast<std::size_t>(x) * grid.side) + z] = static_cast<float>(sum / ((2 * reach) + 1));
                sum -= source.at(x - reach, z);
            }
        }
        std::swap(result, turned);
    }
    return result;
}

void erode_by_rain(HeightField& field, float drops_per_cell, std::uint32_t seed) {
    field.moisture.assign(field.heights.size(), 0);
    // A drop runs for a few dozen cells, so only coarser grids give valleys with side valleys.
    float levels = 0;
    for (const int stride : {8, 4, 2, 1}) {
        if (stride == 1 || static_cast<int>(field.side) / stride >= coarsest_cells) {
            rain_at_stride(field, stride, drops_per_cell * (stride == 2 ? 0.6F : 0.4F), seed);
            ++levels;
        }
    }
    for (float& moisture : field.moisture) {
        moisture /= levels;
    }
}

void erode_by_crumbling(HeightField& field, float talus, int rounds) {
    const auto side = static_cast<int>(field.side);
    const auto steepest = static_cast<float>(std::tan(talus) * field.size / (side - 1));
    std::vector<float> next(field.heights.size());
    for (int round = 0; round < rounds; ++round) {
        const Grid land{field.heights, side};
        run_jobs(field.side, [&](std::size_t row) {
            const auto z = static_cast<int>(row);
            for (int x = 0; x < side; ++x) {
                const float here = land.at(x, z);
                float gained = 0;
                for (const float beside :
                     {land.at(x - 1, z), land.at(x + 1, z), land.at(x, z - 1), land.at(x, z + 1)}) {
                    gained += beside - here - std::clamp(beside - here, -steepest, steepest);
                }
                next[(row * side) + x] = here + (0.2F * gained);  // Above a quarter it would swing
            }
        });
        std::swap(field.heights, next);
    }
}

}  // namespace dapple::land
