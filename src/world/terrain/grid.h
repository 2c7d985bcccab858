#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "world/noise.h"

namespace dapple::land {

/// A square of samples, read in units of its cells. Beyond its edges it holds their values.
struct Grid {
    std::span<const float> values;
    int side = 0;

    [[nodiscard]] float at(int x, int z) const {
        return values[(static_cast<std::size_t>(std::clamp(z, 0, side - 1)) * side) + std::clamp(x, 0, side - 1)];
    }

    [[nodiscard]] float linear(vec2 place) const {
        const ivec2 cell(floor_of(place.x), floor_of(place.y));
        const vec2 share = place - vec2(cell);
        return glm::mix(glm::mix(at(cell.x, cell.y), at(cell.x + 1, cell.y), share.x),
                        glm::mix(at(cell.x, cell.y + 1), at(cell.x + 1, cell.y + 1), share.x), share.y);
    }

    /// A Catmull-Rom surface through the samples: its value, and its slopes along x and z.
    [[nodiscard]] vec3 cubic(vec2 place) const {
        const ivec2 cell(floor_of(place.x), floor_of(place.y));
        const vec2 share = place - vec2(cell);
        const auto weights = [](float t) {
            return 0.5F *
                   vec4(t * ((2 - t) * t - 1), t * t * (3 * t - 5) + 2, t * ((4 - 3 * t) * t + 1), t * t * (t - 1));
        };
        const auto slopes = [](float t) {
            return 0.5F * vec4((4 - 3 * t) * t - 1, t * (9 * t - 10), (8 - 9 * t) * t + 1, t * (3 * t - 2));
        };
        const vec4 across = weights(share.x);
        const vec4 across_slopes = slopes(share.x);
        const float middle = at(cell.x, cell.y);
        vec4 rows;
        vec4 row_slopes;
        for (int row = 0; row < 4; ++row) {
            const int z = cell.y + row - 1;
            const vec4 samples = vec4(at(cell.x - 1, z), at(cell.x, z), at(cell.x + 1, z), at(cell.x + 2, z)) - middle;
            rows[row] = dot(samples, across);
            row_slopes[row] = dot(samples, across_slopes);
        }
        return {middle + dot(rows, weights(share.y)), dot(row_slopes, weights(share.y)), dot(rows, slopes(share.y))};
    }
};

/// Each sample becomes the mean of those within `reach` cells along both axes.
std::vector<float> blurred(const Grid& grid, int reach);

}  // namespace dapple::land
