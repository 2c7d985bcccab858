#include "world/hull.h"

#include <algorithm>

#include "world/tiers.h"

namespace dapple::land {
namespace {

constexpr int slice_count = 16;
constexpr float worthwhile_share = 0.8F;  // Of the area of one hull: a ray that meets both goes through the mesh twice

/// Of the slices from `first` up to `end`.
Hull joined(std::span<const Hull> slices, int first, int end, float room) {
    Hull hull{.box = first == 0 ? Bounds{vec3(0), vec3(0)} : Bounds()};
    for (const Hull& slice : slices.subspan(first, end - first)) {
        hull.box.grow(slice.box);
        hull.radius = std::max(hull.radius, slice.radius);
    }
    return {{hull.box.lower - room, hull.box.upper + room}, hull.radius + (std::numbers::sqrt2_v<float> * room)};
}

/// As most rays see it, from the side.
float area_of(const Hull& hull) {
    return hull.radius * (hull.box.extent().y + (0.25F * hull.radius));
}

}  // namespace

std::vector<Hull> hulls_of(std::span<const Mesh* const> meshes, float room, bool may_split) {
    Bounds whole;
    for (const Mesh* mesh : meshes) {
        whole.grow(bounds_of(*mesh));
    }
    std::array<Hull, slice_count> slices{};
    for (const Mesh* mesh : meshes) {
        for (const Primitive& primitive : mesh->primitives) {
            for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
                Hull triangle;
                for (const uint vertex : std::span(primitive.indices).subspan(first, 3)) {
                    const vec3 corner = to_glm(primitive.positions[vertex]);
                    triangle.box.grow(corner);
                    triangle.radius = std::max(triangle.radius, length(vec2(corner.x, corner.z)));
                }
                const float height = std::max(whole.extent().y, 1e-9F);
                const auto slice_at = [&](float y) {
                    return std::min(static_cast<int>((y - whole.lower.y) / height * slice_count), slice_count - 1);
                };
                for (int index = slice_at(triangle.box.lower.y); index <= slice_at(triangle.box.upper.y); ++index) {
                    const vec2 ends = whole.lower.y + height * vec2(index, index + 1) / float{slice_count};
                    Bounds part = triangle.box;
                    part.lower.y = std::clamp(ends.x, triangle.box.lower.y, triangle.box.upper.y);
                    part.upper.y = std::clamp(ends.y, triangle.box.lower.y, triangle.box.upper.y);
                    slices.at(index).box.grow(part);
                    slices.at(index).radius = std::max(slices.at(index).radius, triangle.radius);
                }
            }
        }
    }
    std::vector best{joined(slices, 0, slice_count, room)};
    float least = worthwhile_share * area_of(best.front());
    for (int split = 1; may_split && whole.extent().y > 0 && split < slice_count; ++split) {
        const Hull lower = joined(slices, 0, split, room);
        const Hull upper = joined(slices, split, slice_count, room);
        if (area_of(lower) + area_of(upper) < least) {
            least = area_of(lower) + area_of(upper);
            best = {lower, upper};
        }
    }
    return best;
}

}  // namespace dapple::land
