#include "session/navigator.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace dapple::viewer {
namespace {

constexpr double orbit_radians_per_height = std::numbers::pi;
constexpr double share_left_by_a_step = 0.85;
constexpr double steepest_pitch = std::numbers::pi / 2 - 0.01;

// The lengths that a scene file allows.
constexpr double shortest = 1e-6;
constexpr double longest = 1e9;

}  // namespace

void Navigator::set(const dmat3& new_axes, const dvec3& new_position) {
    dmat4 placed(new_axes);
    placed[3] = dvec4(new_position, 1);
    current.world_from_camera = to_array(placed);
}

void Navigator::set_pivot_distance(double metres) {
    pivot_distance = std::clamp(metres, shortest, longest);
}

dmat3 Navigator::turned(dvec2 radians) const {
    const dmat3 before = axes();
    const double pitch = std::asin(std::clamp(-before[2].y, -1.0, 1.0));
    // A camera that starts beyond the limit, looking straight down, must not jump.
    const double new_pitch =
        std::clamp(pitch - radians.y, std::min(pitch, -steepest_pitch), std::max(pitch, steepest_pitch));
    const glm::dquat turn = glm::angleAxis(-radians.x, dvec3(0, 1, 0)) * glm::angleAxis(new_pitch - pitch, before[0]);
    return mat3_cast(normalize(turn * quat_cast(before)));
}

void Navigator::orbit(dvec2 drag) {
    const dmat3 after = turned(drag * orbit_radians_per_height);
    set(after, pivot() + after[2] * pivot_distance);
}

void Navigator::look(dvec2 drag) {
    // The longer the lens, the finer the turn.
    set(turned(drag * 2.0 * current.camera.vertical_fov), position());
}

void Navigator::pan(dvec2 drag) {
    const double metres_per_height = Projector(current, dvec2(1)).metres_per_unit(pivot());
    set(axes(), position() + (axes()[1] * drag.y - axes()[0] * drag.x) * metres_per_height);
}

void Navigator::zoom(double steps) {
    const double factor = std::pow(share_left_by_a_step, steps);
    if (current.camera.projection == Projection::orthographic) {
        current.camera.half_height = std::clamp(current.camera.half_height * factor, shortest, longest / 2);
        return;
    }
    const dvec3 target = pivot();
    set_pivot_distance(pivot_distance * factor);
    set(axes(), target + axes()[2] * pivot_distance);
}

void Navigator::fly(const dvec3& direction, double seconds) {
    const dvec3 velocity = axes()[0] * direction.x + dvec3(0, direction.y, 0) + axes()[2] * direction.z;
    set(axes(), position() + velocity * speed * seconds);
}

void Navigator::face(const dvec3& point) {
    if (distance(point, position()) >= shortest) {
        set_pivot_distance(distance(point, position()));
        current.world_from_camera = look_at(to_array(position()), to_array(point), 0).world_from_camera;
    }
}

void Navigator::frame(const dvec3& center, double radius) {
    radius = std::clamp(radius, shortest, longest / 2);
    current.camera.half_height = radius;
    set_pivot_distance(radius / std::sin(current.camera.vertical_fov / 2));
    set(axes(), center + axes()[2] * pivot_distance);
}

}  // namespace dapple::viewer
