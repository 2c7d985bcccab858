#include "shading/lights/light_tree.h"

#include <algorithm>
#include <utility>

#include "geometry/directions.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::size_t width = 4;

/// What a walk's sums may be off by, as a share of the coordinates.
constexpr float rounding = 2e-6F;
constexpr float smallest_slack = 1e-8F;  // Keeps inverse squares finite

/// What the walk's sines and cosines may be off by, in radians.
constexpr float angle_rounding = 0.002F;

/// Up to four. A child that is a node has the index of its own branch as its leaf.
using Branch = std::vector<LightBounds>;

bool is_leaf(const LightBounds& child) {
    return (child.leaf & (LEAF_POINT | LEAF_TRIANGLE)) != 0;
}

float brightest_of(const Branch& branch) {
    return branch.empty() ? 0 : std::ranges::max(branch, {}, &LightBounds::intensity).intensity;
}

/// The byte whose float is the nearest that is not below the value.
uint to_small_float(float value, uint zero, uint shift) {
    const uint above = std::max(std::bit_cast<uint>(value), zero + 1) - zero;
    return std::min(divide_up(above, 1U << shift), 255U);
}

uint pack_angle(float angle) {
    return static_cast<uint>(std::ceil(std::sin(std::min(angle + angle_rounding, pi) / 2) * 255));
}

/// The spread grows by as much as rounding turns the axis.
uint pack_cone(const LightBounds& child) {
    const vec2 steps = glm::round(unpackSnorm2x16(pack_direction(child.axis)) * 127.0F);
    const float turned = 2 * std::asin(glm::distance(unpack_direction(packSnorm2x16(steps / 127.0F)), child.axis) / 2);
    const uvec2 axis(steps + 127.0F);
    return axis.x | (axis.y << 8U) | (pack_angle(child.spread + turned) << 16U) | (pack_angle(child.cone) << 24U);
}

/// Bounds are merged from the leaves up, and then packed from the root down, each in terms of its parent's sphere.
class Builder {
public:
    Builder(std::span<LightBounds> lights, uint first) : first_node(first) {
        const LightBounds whole = branch_out(lights, 0, 0);
        const vec3 center = lights.empty() ? vec3(0) : whole.box.center();
        const float radius = lights.empty() ? 0 : glm::length(whole.box.extent()) / 2;
        slack = std::max(rounding * (radius + glm::length(center)), smallest_slack);
        tree.nodes.resize(branches.size());
        tree.root = {center, radius + slack, brightest_of(branches.front()), pack(0, center, radius + slack)};
    }

    LightTree tree;

private:
    LightBounds branch_out(std::span<LightBounds> lights, uint turns, uint depth) {
        // Quarters reach the leaves before a trail runs out of bits, and fill the last nodes.
        const bool evenly =
            lights.size() <= width || 2 * (depth + 1) + std::bit_width(lights.size()) > 2 * TRAIL_LEVELS;
        std::vector<std::span<LightBounds>> groups(lights.empty() ? 0 : 1, lights);
        while (groups.size() < std::min(width, lights.size())) {
            std::span<LightBounds>& largest = *std::ranges::max_element(groups, {}, &std::span<LightBounds>::size);
            const std::size_t count = split(largest, evenly);
            const std::span<LightBounds> rest = std::exchange(largest, largest.first(count)).subspan(count);
            groups.push_back(rest);
        }
        // Neighbours in space stay neighbours in the random number, so that stratified samples spread out.
        std::ranges::sort(groups, {}, &std::span<LightBounds>::data);

        const auto index = static_cast<uint>(branches.size());
        branches.emplace_back();
        LightBounds whole;
        for (uint turn = 0; turn < groups.size(); ++turn) {
            const uint trail = turns | (turn << (2 * depth));
            const LightBounds child =
                groups[turn].size() == 1 ? groups[turn].front() : branch_out(groups[turn], trail, depth + 1);
            if ((child.leaf & LEAF_TRIANGLE) != 0) {
                tree.triangle_trails.emplace_back(child.leaf & CHILD_INDEX, trail);
            }
            branches[index].push_back(child);
            whole = merge(whole, child);
        }
        whole.leaf = index;
        return whole;
    }

    /// Returns the word that refers to the node.
    uint pack(uint index, vec3 center, float radius) {
        const Branch& branch = branches[index];
        const float unit = radius / CENTER_STEPS;
        LightNode node{.children = uvec4(LEAF_POINT)};
        bool has_cones = false;
        for (int turn = 0; turn < std::ssize(branch); ++turn) {
            const LightBounds& child = branch[turn];
            const vec3 steps =
                glm::clamp(glm::round((child.box.center() - center) / unit), -CENTER_STEPS, CENTER_STEPS);
            const vec3 child_center = center + steps * unit;
            const float needed =
                glm::length(child.box.extent()) / 2 + glm::distance(child_center, child.box.center()) + slack;
            const uint size = to_small_float(needed / radius, SMALLEST_RADIUS, RADIUS_SHIFT);
            const float child_radius = radius * std::bit_cast<float>(SMALLEST_RADIUS + (size << RADIUS_SHIFT));

            const uvec3 place(steps + CENTER_STEPS);
            node.centers[turn] = place.x | (place.y << 10U) | (place.z << 20U);
            node.cones[turn] = pack_cone(child);
            node.children[turn] = is_leaf(child) ? child.leaf : pack(child.leaf, child_center, child_radius);
            node.radii |= size << (8 * turn);
            node.intensities |=
                to_small_float(child.intensity / brightest_of(branch), FAINTEST_INTENSITY, INTENSITY_SHIFT)
                << (8 * turn);
            has_cones |= child.spread < pi;
        }
        tree.nodes[index] = node;
        return (first_node + index) | (has_cones ? NODE_HAS_CONES : 0);
    }

    std::vector<Branch> branches;
    uint first_node;
    float slack = 0;
};

}  // namespace

LightTree build_light_tree(std::vector<LightBounds> lights, uint first_node) {
    return std::move(Builder(lights, first_node).tree);
}

}  // namespace dapple
