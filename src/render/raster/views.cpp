#include "render/raster/views.h"

namespace dapple {
namespace {

/// A parallel view's width takes this many steps to double.
constexpr float widths_per_octave = 4;

/// Of the radius, for the texel by which snapping may move the square, and for filters.
constexpr float parallel_margin = 1.03F;

mat3 axes_toward(const vec3& forward) {
    const vec3 right = glm::normalize(glm::cross(forward, std::abs(forward.z) < 0.9F ? vec3(0, 0, 1) : vec3(0, 1, 0)));
    return {right, glm::cross(forward, right), forward};
}

}  // namespace

BoundingSphere sphere_around(const Bounds& bounds) {
    return {bounds.center(), glm::length(bounds.extent()) / 2};
}

MapView camera_map_view(const View& view, uvec2 density) {
    const vec2 half_size = vec2(view.size) / 2.0F;
    const vec2 scale = half_size / view.half_extent;
    return {.origin = view.origin,
            .near = view.near,
            .axes = view.axes,
            .orthographic = (view.flags & VIEW_ORTHOGRAPHIC) != 0 ? 1U : 0U,
            .scale = scale * vec2(density),
            .offset = (half_size - view.center * scale - view.jitter) * vec2(density)};
}

MapView parallel_map_view(const vec3& forward, BoundingSphere sphere, const Bounds& scene, uint side) {
    const mat3 axes = axes_toward(forward);
    const float half_side = static_cast<float>(side) / 2;
    const float octaves = std::log2(std::max(sphere.radius * parallel_margin, 1e-12F));
    const float scale = half_side / std::exp2(std::ceil(octaves * widths_per_octave) / widths_per_octave);
    const vec2 across = glm::round(vec2(sphere.center * axes) * scale) / scale;
    const float behind = glm::dot(scene.center(), forward) - (sphere_around(scene).radius * parallel_margin);
    return {axes * vec3(across, behind), 0, axes, 1, vec2(scale), vec2(half_side)};
}

MapView perspective_map_view(const vec3& origin, const vec3& forward, float tangent, float near, uint side) {
    const float half_side = static_cast<float>(side) / 2;
    return {origin, near, axes_toward(forward), 0, vec2(half_side / tangent), vec2(half_side)};
}

std::vector<MapView> cube_map_views(const vec3& origin, float near, uint side, uint border) {
    const float tangent = static_cast<float>(side) / static_cast<float>(side - (2 * border));
    std::vector<MapView> views;
    for (int face = 0; face < int{CUBE_FACES}; ++face) {
        const vec3 forward = mat3(face % 2 == 0 ? 1.0F : -1.0F)[face / 2];
        views.push_back(perspective_map_view(origin, forward, tangent, near, side));
    }
    return views;
}

BoundingSphere sphere_of_slice(const View& view, float from, float to) {
    if ((view.flags & VIEW_PANORAMA) != 0) {
        return {view.origin, to};
    }
    const float across = glm::length(view.half_extent + glm::abs(view.center));
    if ((view.flags & VIEW_ORTHOGRAPHIC) != 0) {
        return {view.origin + view.axes[2] * ((from + to) / 2), std::hypot(across, (to - from) / 2)};
    }
    // As far from the near corners as from the far ones, unless those alone call for a wider sphere.
    const float depth = std::min((from + to) / 2 * (1 + (across * across)), to);
    return {view.origin + view.axes[2] * depth, std::hypot(across * to, to - depth)};
}

vec2 distances_to(const Bounds& bounds, const vec3& point) {
    const vec3 offset = glm::abs(point - bounds.center());
    const vec3 half = bounds.extent() / 2.0F;
    return {glm::length(glm::max(offset - half, 0.0F)), glm::length(offset + half)};
}

}  // namespace dapple
