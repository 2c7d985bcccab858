#include "shading/lights/light_tree.h"

#include <algorithm>
#include <array>

#include "geometry/directions.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int bin_count = 8;
constexpr uint deepest = 30;  // A trail and its closing bit fit in 32 bits

/// The smallest cone around both cones, and the box around both boxes.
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

/// Bright, large and many-sided groups are the ones whose importance is hardest to guess.
float cost(const LightBounds& group) {
    if (group.box.empty()) {
        return 0;
    }
    const vec3 extent = group.box.extent();
    return group.intensity * glm::dot(extent, extent) * (1.01F - std::cos(std::min(group.spread + group.cone, pi)));
}

/// Reorders the lights, and returns how many go to the first child.
std::size_t split(std::span<LightBounds> lights, uint depth) {
    Bounds centers;
    for (const LightBounds& light : lights) {
        centers.grow(light.box.center());
    }
    const vec3 extent = centers.extent();
    const int axis = extent.x > std::max(extent.y, extent.z) ? 0 : (extent.y > extent.z ? 1 : 2);
    const auto place = [&](const LightBounds& light) { return light.box.center()[axis]; };
    if (lights.size() <= 4 || !(extent[axis] > 0) || depth + std::bit_width(lights.size()) >= deepest) {
        std::ranges::nth_element(lights, lights.begin() + std::ssize(lights) / 2, {}, place);
        return lights.size() / 2;
    }
    const auto bin_of = [&](const LightBounds& light) {
        return std::min(static_cast<int>((place(light) - centers.lower[axis]) / extent[axis] * bin_count), bin_count - 1);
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

LightBounds build(LightTree& tree, std::span<LightBounds> lights, uint node, uint turns, uint depth) {
    LightBounds whole = lights.front();
    if (lights.size() > 1) {
        const auto child = static_cast<uint>(tree.nodes.size());
        tree.nodes.resize(child + 2);
        const std::size_t count = split(lights, depth);
        const LightBounds first = build(tree, lights.first(count), child, turns, depth + 1);
        whole = merge(first, build(tree, lights.subspan(count), child + 1, turns | (1U << depth), depth + 1));
        whole.leaf = child;
    } else if ((whole.leaf & LEAF_TRIANGLE) != 0) {
        tree.triangle_trails[whole.leaf & LEAF_INDEX] = turns | (1U << depth);
    }
    constexpr float rounding = 1.0F / 32767;  // Keeps the packed bounds conservative
    tree.nodes[node] = {.center = whole.box.center(),
                        .radius = glm::length(whole.box.extent()) / 2,
                        .axis = pack_direction(whole.axis),
                        .angles = glm::packSnorm2x16(glm::cos(vec2(whole.spread, whole.cone)) - rounding),
                        .intensity = whole.intensity,
                        .child = whole.leaf};
    return whole;
}

}  // namespace

LightTree build_light_tree(std::vector<LightBounds> lights, std::size_t triangle_count) {
    LightTree tree{.nodes = std::vector<LightNode>(lights.empty() ? 0 : 1),
                   .triangle_trails = std::vector<uint>(triangle_count)};
    if (!lights.empty()) {
        build(tree, lights, 0, 0, 0);
    }
    return tree;
}

}  // namespace dapple
