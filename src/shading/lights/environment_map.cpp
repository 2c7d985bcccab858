#include "shading/lights/environment_map.h"

#include <algorithm>
#include <numeric>

#include "geometry/features.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr uvec2 most_cells{1024, 512};

/// A map whose brightest cell is within this factor of its mean is found well enough by a surface's own rays.
constexpr float peak_ratio = 6;

/// The mean luminance of each cell, widened as bilinear filtering widens a texel.
std::vector<float> cell_luminances(std::span<const vec3> texels, ivec2 size, ivec2 cells) {
    std::vector<float> sums(static_cast<std::size_t>(cells.x) * cells.y);
    const float share = static_cast<float>(sums.size()) / static_cast<float>(texels.size());
    constexpr std::array<float, 3> tent{0.125F, 0.75F, 0.125F};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const float value = luminance(texels[static_cast<std::size_t>(y) * size.x + x]) * share;
            for (int dy = -1; dy <= 1; ++dy) {
                const int row = std::clamp(y + dy, 0, size.y - 1) * cells.y / size.y;
                for (int dx = -1; dx <= 1; ++dx) {
                    const int column = (x + dx + size.x) % size.x * cells.x / size.x;
                    sums[row * cells.x + column] += value * tent.at(dx + 1) * tent.at(dy + 1);
                }
            }
        }
    }
    return sums;
}

/// Turns weights into running sums that end at exactly 1, and returns their total.
double accumulate(std::span<float> weights) {
    const double total = std::reduce(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (float& weight : weights) {
        sum += weight;
        weight = total > 0 ? static_cast<float>(sum / total) : 1;
    }
    weights.back() = 1;
    return total;
}

}  // namespace

EnvironmentMap::EnvironmentMap(FrameGraph& graph, const Environment& environment) {
    if (environment.type == EnvironmentType::map) {
        upload(graph, environment.map);
    }
    adjust(environment);
}

void EnvironmentMap::adjust(const Environment& environment) {
    table.scale = vec3(environment.intensity);
    if (environment.type == EnvironmentType::constant) {
        table.scale *= to_glm(environment.radiance);
    } else if (environment.type == EnvironmentType::map) {
        table.turn = glm::fract(environment.rotation / (2 * std::numbers::pi_v<float>));
    }
    table.power = peak_power * environment.intensity;
    features = (texels ? ENVIRONMENT_MAP : 0) | (table.power > 0 ? ENVIRONMENT_LIGHT : 0);
}

void EnvironmentMap::upload(FrameGraph& graph, const RadianceImage& image) {
    std::vector<vec3> colors(image.pixels.size());
    std::ranges::transform(image.pixels, colors.begin(), [](const Float4& pixel) {
        const vec3 color(to_glm(pixel));
        return glm::mix(vec3(0), glm::min(color, 1e18F), glm::greaterThan(color, vec3(0)));
    });
    texels = graph.upload(colors);
    table.size = to_glm(image.size);
    table.cells = glm::min(table.size, most_cells);

    const uvec2 cells = table.cells;
    const std::vector<float> luminances = cell_luminances(colors, table.size, cells);
    const auto solid_angle = [&](std::size_t cell) {
        const std::size_t row = cell / cells.x;
        const double step = std::numbers::pi / cells.y;
        const auto top = static_cast<double>(row) * step;
        return static_cast<float>((std::cos(top) - std::cos(top + step)) * 2 * std::numbers::pi / cells.x);
    };
    double mean = 0;
    for (std::size_t cell = 0; cell < luminances.size(); ++cell) {
        mean += luminances[cell] * solid_angle(cell) / (4 * std::numbers::pi);
    }
    if (std::ranges::max(luminances) <= peak_ratio * mean) {
        return;
    }

    std::vector<float> all_sums(cells.y + luminances.size());
    for (std::size_t cell = 0; cell < luminances.size(); ++cell) {
        all_sums[cells.y + cell] = std::max(luminances[cell] - static_cast<float>(mean), 0.0F) * solid_angle(cell);
    }
    for (std::size_t row = 0; row < cells.y; ++row) {
        all_sums[row] = static_cast<float>(accumulate(std::span(all_sums).subspan(cells.y + row * cells.x, cells.x)));
    }
    peak_power = static_cast<float>(accumulate(std::span(all_sums).first(cells.y)));
    sums = graph.upload(all_sums);
}

EnvironmentTable read(const EnvironmentMap& map) {
    EnvironmentTable table = map.table;
    table.texels = read(map.texels);
    table.sums = read(map.sums);
    return table;
}

}  // namespace dapple
