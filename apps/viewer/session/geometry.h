#pragma once

#include <optional>

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple::viewer {

inline dvec3 transformed(const dmat4& transform, const dvec3& point) {
    return transform * dvec4(point, 1);
}

/// Around the box as the transform places it.
WorldBounds transformed(const dmat4& transform, const WorldBounds& box);

struct Line {
    dvec3 origin;
    dvec3 direction;  ///< Of length 1
};

/// How far along `axis` it comes nearest to `ray`. Nothing if they are close to parallel.
std::optional<double> nearest_along(const Line& axis, const Line& ray);

/// Where the ray meets the plane through `plane.origin` whose normal is `plane.direction`.
std::optional<dvec3> meet_plane(const Line& ray, const Line& plane);

/// Between the world and a window of `size`, whose top left is 0, 0. Not for a panorama.
class Projector {
public:
    Projector(const Viewpoint& viewpoint, dvec2 window_size);

    /// Nothing for a point behind the camera.
    [[nodiscard]] std::optional<dvec2> project(const dvec3& point) const;

    /// The part of a segment that is in front of the camera.
    [[nodiscard]] std::optional<std::pair<dvec2, dvec2>> project(dvec3 from, dvec3 to) const;

    [[nodiscard]] Line ray(dvec2 place) const;

    /// What one unit of the window covers at this point.
    [[nodiscard]] double metres_per_unit(const dvec3& point) const;

    [[nodiscard]] dvec3 forward() const { return -axes[2]; }

private:
    [[nodiscard]] double depth(const dvec3& point) const { return dot(point - origin, forward()); }

    dvec3 origin;
    dmat3 axes;
    bool orthographic;
    double unit;  ///< Metres for a unit of the window; in perspective, at a depth of 1
    dvec2 middle;
};

}  // namespace dapple::viewer
