#pragma once

#include <optional>
#include <vector>

#include "render/raster/map.h"
#include "render/view.h"

namespace dapple {

struct BoundingSphere {
    vec3 center{0};
    float radius = 0;
};

BoundingSphere sphere_around(const Bounds& bounds);

/// The camera's own samples, with `density` texels for each pixel. Not for a panorama.
MapView camera_map_view(const View& view, uvec2 density = uvec2(1));

/// A square that holds the sphere, seen along `forward` from beyond all of `scene`. As the sphere moves and grows a
/// little, the texels stay where they are in the world.
MapView parallel_map_view(const vec3& forward, BoundingSphere sphere, const Bounds& scene, uint side);

/// `tangent` is that of half the square's angle.
MapView perspective_map_view(const vec3& origin, const vec3& forward, float tangent, float near, uint side);

/// Each face reaches `border` texels past its edges, so that filters need not cross to the next.
std::vector<MapView> cube_map_views(const vec3& origin, float near, uint side, uint border = 0);

/// Holds what the camera sees between two depths.
BoundingSphere sphere_of_slice(const View& view, float from, float to);

/// From a point to the nearest and the farthest point of the bounds.
vec2 distances_to(const Bounds& bounds, const vec3& point);

}  // namespace dapple
