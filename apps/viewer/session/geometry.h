#pragma once

#include <bit>
#include <glm/glm.hpp>
#include <optional>

#include "dapple/scene.h"

namespace dapple::viewer {

using glm::dmat3;
using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

inline dvec3 vector_of(const Double3& value) {
    return std::bit_cast<dvec3>(value);
}
inline dmat4 matrix_of(const Matrix4& value) {
    return std::bit_cast<dmat4>(value);
}
inline Double3 array_of(const dvec3& value) {
    return std::bit_cast<Double3>(value);
}
inline Matrix4 array_of(const dmat4& value) {
    return std::bit_cast<Matrix4>(value);
}
inline dvec3 transformed(const dmat4& transform, const dvec3& point) {
    return transform * dvec4(point, 1);
}

/// Empty until it is grown.
struct Box {
    dvec3 lower{std::numeric_limits<double>::infinity()};
    dvec3 upper{-std::numeric_limits<double>::infinity()};

    void grow(const dvec3& point);
    void grow(const Box& other, const dmat4& from_other);
    [[nodiscard]] bool empty() const { return lower.x > upper.x; }
    [[nodiscard]] dvec3 center() const { return empty() ? dvec3(0) : (lower + upper) / 2.0; }

    /// Bits 0, 1 and 2 choose the upper X, Y and Z.
    [[nodiscard]] dvec3 corner(int index) const;
};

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
