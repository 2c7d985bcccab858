#include "shading/weather/cloud_noise.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>

#include "base/parallel.h"
#include "shading/weather/media_table.h"

namespace dapple {
namespace {

/// The distance to the nearest of scattered points (Worley 1996), one in each cell of a grid that repeats.
class CellNoise {
public:
    CellNoise(ivec3 cell_counts, uint seed) : cells(cell_counts), points(std::size_t{1} * cells.x * cells.y * cells.z) {
        std::mt19937 random(seed);
        for (vec3& point : points) {
            for (int axis = 0; axis < 3; ++axis) {
                point[axis] = cells[axis] > 1 ? static_cast<float>(random() >> 8U) / 16777216.0F : 0;
            }
        }
    }

    /// The square of it, in cells, at a place in the unit cube.
    [[nodiscard]] float at(const vec3& share) const {
        const vec3 place = share * vec3(cells);
        const int deep = cells.z > 1 ? 1 : 0;
        float nearest = 1;
        for (int z = -deep; z <= deep; ++z) {
            for (int y = -1; y <= 1; ++y) {
                for (int x = -1; x <= 1; ++x) {
                    const ivec3 cell = ivec3(place) + ivec3(x, y, z);
                    const ivec3 wrapped = (cell + cells) % cells;
                    const vec3 offset =
                        vec3(cell) + points[(wrapped.z * cells.y + wrapped.y) * cells.x + wrapped.x] - place;
                    nearest = std::min(nearest, glm::dot(offset, offset));
                }
            }
        }
        return nearest;
    }

private:
    ivec3 cells;
    std::vector<vec3> points;
};

struct NoiseOctave {
    CellNoise noise;
    float weight;
};

std::vector<float> summed(std::span<const NoiseOctave> octaves, uvec3 size) {
    std::vector<float> values(std::size_t{size.x} * size.y * size.z);
    run_small_jobs(values.size(), [&](std::size_t index) {
        const uvec3 cell(index % size.x, index / size.x % size.y, index / size.x / size.y);
        for (const NoiseOctave& octave : octaves) {
            values[index] += octave.weight * octave.noise.at(vec3(cell) / vec3(size));
        }
    });
    return values;
}

}  // namespace

std::vector<uvec2> cloud_cover(uint seed) {
    constexpr uint side = CLOUD_COVER_SIDE;
    const std::array octaves{NoiseOctave{{{3, 3, 1}, 4 * seed}, 0.7F}, NoiseOctave{{{8, 8, 1}, 4 * seed + 1}, 1},
                             NoiseOctave{{{17, 17, 1}, 4 * seed + 2}, 0.55F},
                             NoiseOctave{{{37, 37, 1}, 4 * seed + 3}, 0.16F}};
    std::vector<float> values = summed(octaves, {side, side, 1});

    // Each value becomes its rank, so that a threshold covers a known share of the sky.
    std::vector<uint> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](uint index) { return values[index]; });
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        values[order[rank]] = static_cast<float>(rank) / static_cast<float>(order.size());
    }

    std::vector<uvec2> cells(values.size());
    for (uint index = 0; index < cells.size(); ++index) {
        const auto row = [&](uint step) {
            const uint first = (index / side + step) % side * side;
            return glm::packUnorm2x16({values[first + index % side], values[first + (index + 1) % side]});
        };
        cells[index] = {row(0), row(1)};
    }
    return cells;
}

const std::vector<uvec2>& cloud_billows() {
    static const std::vector<uvec2> billows = [] {
        constexpr uint side = CLOUD_BILLOW_SIDE;
        const std::array octaves{NoiseOctave{{ivec3(4), 1}, 0.85F}, NoiseOctave{{ivec3(9), 2}, 0.42F},
                                 NoiseOctave{{ivec3(19), 3}, 0.2F}};
        const std::vector<float> values = summed(octaves, uvec3(side));
        std::vector<uvec2> cells(values.size());
        for (uint index = 0; index < cells.size(); ++index) {
            const auto at = [&](uint x, uint y, uint z) {
                const uvec3 cell = (uvec3(index, index / side, index / side / side) + uvec3(x, y, z)) % side;
                return values[(cell.z * side + cell.y) * side + cell.x];
            };
            const auto face = [&](uint z) {
                return glm::packUnorm4x8({at(0, 0, z), at(1, 0, z), at(0, 1, z), at(1, 1, z)});
            };
            cells[index] = {face(0), face(1)};
        }
        return cells;
    }();
    return billows;
}

}  // namespace dapple
