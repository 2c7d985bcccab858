#include "shading/lights/light_bounds.h"

#include <algorithm>
#include <array>

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int bin_count = 8;

/// Bright, large and many-sided groups are the ones whose importance is hardest to guess.
float cost(const LightBounds& group) {
    if (group.box.empty()) {
        return 0;
    }
    const vec3 extent = group.box.extent();
    return group.intensity * glm::dot(extent, extent) * (1.01F - std::cos(std::min(group.spread + group.cone, pi)));
}

}  // namespace

LightBounds merge(LightBounds wide, LightBounds narrow) {
    if (wide.box.empty() || narrow.box.empty()) {
        return wide.box.empty() ? narrow : wide;
    }
    if (narrow.spread > wide.spread) {
        std::swap(wide, narrow);
    }
    wide.box.grow(narrow.box);
    wide.intensity += narrow.intensity;
    wide.cone = std::max(wide.cone, narrow.cone);
    if (wide.spread >= pi) {
        return wide;
    }
    const float cosine = std::clamp(glm::dot(wide.axis, narrow.axis), -1.0F, 1.0F);
    const float far_edge = std::acos(cosine) + narrow.spread;
    if (far_edge > wide.spread) {
        const vec3 sideways = narrow.axis - wide.axis * cosine;
        const float turn = (far_edge - wide.spread) / 2;
        if (glm::length(sideways) > 1e-4F) {
            wide.axis = glm::normalize(wide.axis * std::cos(turn) + glm::normalize(sideways) * std::sin(turn));
            wide.spread += turn;
        } else {
            wide.spread = far_edge;
        }
    }
    wide.spread = std::min(wide.spread, pi);
    return wide;
}

std::size_t split(std::span<LightBounds> lights, bool evenly) {
    Bounds centers;
    for (const LightBounds& light : lights) {
        centers.grow(light.box.center());
    }
    const vec3 extent = centers.extent();
    const int axis = extent.x > std::max(extent.y, extent.z) ? 0 : (extent.y > extent.z ? 1 : 2);
    const auto place = [&](const LightBounds& light) { return light.box.center()[axis]; };
    if (evenly || !(extent[axis] > 0)) {
        std::ranges::nth_element(lights, lights.begin() + std::ssize(lights) / 2, {}, place);
        return lights.size() / 2;
    }
    const auto bin_of = [&](const LightBounds& light) {
        return std::min(static_cast<int>((place(light) - centers.lower[axis]) / extent[axis] * bin_count),
                        bin_count - 1);
    };
    std::array<LightBounds, bin_count> bins;
    for (const LightBounds& light : lights) {
        bins.at(bin_of(light)) = merge(bins.at(bin_of(light)), light);
    }
    std::array<LightBounds, bin_count> from_bin = bins;
    for (int bin = bin_count - 2; bin > 0; --bin) {
        from_bin.at(bin) = merge(bins.at(bin), from_bin.at(bin + 1));
    }
    LightBounds before;
    float least = infinity;
    int best = bin_count / 2;
    for (int bin = 1; bin < bin_count; ++bin) {
        before = merge(before, bins.at(bin - 1));
        if (const float sum = cost(before) + cost(from_bin.at(bin)); sum < least) {
            least = sum;
            best = bin;
        }
    }
    return std::ranges::partition(lights, [&](const LightBounds& light) { return bin_of(light) < best; }).begin() -
           lights.begin();
}

}  // namespace dapple
