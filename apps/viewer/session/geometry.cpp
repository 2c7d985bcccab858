#include "session/geometry.h"

namespace dapple::viewer {

WorldBounds transformed(const dmat4& transform, const WorldBounds& box) {
    WorldBounds placed;
    for (int index = 0; index < 8 && !box.empty(); ++index) {
        placed.grow(transformed(transform, box.corner(index)));
    }
    return placed;
}

std::optional<double> nearest_along(const Line& axis, const Line& ray) {
    constexpr double least_sine = 0.02;  // Below it, a pixel's drag would throw the object out of sight
    const double cosine = dot(axis.direction, ray.direction);
    const double sine_squared = 1 - cosine * cosine;
    if (sine_squared < least_sine * least_sine) {
        return std::nullopt;
    }
    const dvec3 apart = ray.origin - axis.origin;
    return (dot(apart, axis.direction) - cosine * dot(apart, ray.direction)) / sine_squared;
}

std::optional<dvec3> meet_plane(const Line& ray, const Line& plane) {
    const double distance = dot(plane.origin - ray.origin, plane.direction) / dot(ray.direction, plane.direction);
    return std::isfinite(distance) && distance > 0 ? std::optional(ray.origin + ray.direction * distance)
                                                   : std::nullopt;
}

Projector::Projector(const Viewpoint& viewpoint, dvec2 window_size)
    : origin(to_glm(viewpoint.world_from_camera)[3]),
      axes(to_glm(viewpoint.world_from_camera)),
      orthographic(viewpoint.camera.projection == Projection::orthographic),
      unit(2 * (orthographic ? viewpoint.camera.half_height : std::tan(viewpoint.camera.vertical_fov / 2)) /
           window_size.y),
      middle(window_size / 2.0 + dvec2(-viewpoint.camera.shift[0], viewpoint.camera.shift[1]) * window_size.y) {}

double Projector::metres_per_unit(const dvec3& point) const {
    return orthographic ? unit : unit * depth(point);
}

std::optional<dvec2> Projector::project(const dvec3& point) const {
    if (!(depth(point) > 0)) {
        return std::nullopt;
    }
    return middle + dvec2(dot(point - origin, axes[0]), -dot(point - origin, axes[1])) / metres_per_unit(point);
}

std::optional<std::pair<dvec2, dvec2>> Projector::project(dvec3 from, dvec3 to) const {
    if (depth(from) < depth(to)) {
        std::swap(from, to);
    }
    const double nearest = depth(from) / 1000;
    if (depth(to) < nearest) {
        to = mix(from, to, (depth(from) - nearest) / (depth(from) - depth(to)));
    }
    const std::optional<dvec2> start = project(from);
    const std::optional<dvec2> end = project(to);
    return start && end ? std::optional(std::pair(*start, *end)) : std::nullopt;
}

Line Projector::ray(dvec2 place) const {
    const dvec2 offset = (place - middle) * unit;
    const dvec3 across = axes[0] * offset.x - axes[1] * offset.y;
    return orthographic ? Line{origin + across, forward()} : Line{origin, normalize(forward() + across)};
}

}  // namespace dapple::viewer
