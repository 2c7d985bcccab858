#pragma once

#include <vector>

#include "geometry/geometry.h"
#include "shading/lights/light_table.h"

namespace dapple {

/// The emissive triangles that are worth aiming at, without their corners. Those left out (skinned ones, and any past
/// a limit) still give light to the rays that happen to meet them.
std::vector<TriangleLight> find_emitters(const Geometry& geometry);

/// Where a triangle of a rigid instance is now, counter-clockwise from its front.
mat3 world_corners(const Geometry& geometry, uint instance, uint triangle);

/// A light's -Z. Nothing if it is dark, or scaled to nothing, which is how animations switch things off.
std::optional<vec3> shining_direction(const Light& light, const dmat4& world_from_node);

/// For a scene that names none: darkness if it brings its own lighting, and otherwise a sun and sky.
Environment default_environment(const Geometry& geometry, std::span<const TriangleLight> emitters);

}  // namespace dapple
