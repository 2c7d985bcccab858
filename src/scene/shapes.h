#pragma once

#include <vector>

#include "base/math.h"
#include "dapple/scene.h"

// Simple shapes, with normals and with texture coordinates in metres. Solids are closed and face outward.
// `segments` counts the sides of a whole circle.
namespace dapple::shapes {

/// Points in a plane. It is shaded smoothly where it bends gently, and closed if the last point is the first.
using Outline = std::vector<vec2>;

/// Centred, along X and Z, and facing +Y.
Primitive plane(vec2 size);

/// Centred. `bevel` is the radius of its edges, at most half its least side.
Primitive box(vec3 size, float bevel);

/// Points (radius, y), turned about Y. They may run in either direction.
Primitive lathe(Outline profile, int segments);
Outline sphere_profile(float radius, int segments);
Outline cylinder_profile(float bottom_radius, float top_radius, float height);
Outline torus_profile(float radius, float tube_radius, int segments);

/// A polygon in X and Y, centred along Z. Throws if it crosses itself or has no area.
Primitive extrusion(Outline outline, float depth);

/// A centred wall with a round-headed opening in its foot. The opening is at least half as high as it is wide.
Outline arch_outline(vec2 size, vec2 opening, int segments);

/// Throws unless the path has two different points.
Primitive tube(std::vector<vec3> path, float radius, float end_radius, int segments);

/// Single leaves in clumps, within a leaf's length of a centred ellipsoid. Vertex colours vary their shade.
Primitive foliage(vec3 size, int leaves, float leaf_length, uint seed);

/// Chaikin's corner cutting, which keeps the two ends.
template <typename Point>
std::vector<Point> rounded(std::vector<Point> points, int times) {
    for (int round = 0; round < times; ++round) {
        std::vector<Point> finer{points.front()};
        for (std::size_t corner = 1; corner + 1 < points.size(); ++corner) {
            finer.push_back(mix(points[corner], points[corner - 1], 0.25F));
            finer.push_back(mix(points[corner], points[corner + 1], 0.25F));
        }
        finer.push_back(points.back());
        points = std::move(finer);
    }
    return points;
}

}  // namespace dapple::shapes
