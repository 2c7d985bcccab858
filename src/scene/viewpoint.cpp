#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "base/log.h"
#include "scene/pose.h"
#include "scene/transform.h"

namespace dapple {
namespace {

dmat4 turn_about(const dvec3& center, double turns) {
    return translate(rotate(translate(dmat4(1), center), 2 * std::numbers::pi * turns, dvec3(0, 1, 0)), -center);
}

/// Holds the box in the picture from this many sides, evenly spaced around it.
Viewpoint framing(const WorldBounds& bounds, Size picture, int sides) {
    constexpr Double3 toward_camera{0.35, 0.3, 1};
    constexpr double filled_share = 0.92;  // Of the picture's width or height, whichever binds

    Viewpoint viewpoint = look_at(toward_camera, {0, 0, 0}, Camera{}.vertical_fov);
    if (bounds.empty()) {
        return viewpoint;
    }
    dmat4 world_from_camera = to_glm(viewpoint.world_from_camera);
    const double slope_up = filled_share * std::tan(viewpoint.camera.vertical_fov / 2);
    const double slope_across = slope_up * picture.width / picture.height;
    double distance = 0;
    for (int side = 0; side < sides; ++side) {
        const dmat3 axes(turn_about(dvec3(0), static_cast<double>(side) / sides) * world_from_camera);
        for (int corner = 0; corner < 8; ++corner) {
            const dvec3 offset = transpose(axes) * (bounds.corner(corner) - bounds.center());
            distance = std::max(distance,
                                offset.z + std::max(std::abs(offset.x) / slope_across, std::abs(offset.y) / slope_up));
        }
    }
    world_from_camera[3] = dvec4(bounds.center(), 1) + (world_from_camera[2] * distance);
    viewpoint.world_from_camera = to_array(world_from_camera);
    return viewpoint;
}

}  // namespace

Viewpoint look_at(const Double3& from, const Double3& at, double vertical_fov) {
    if (from == at) {
        fail("a camera cannot look at the point where it stands");
    }
    dmat4 frame(1);
    frame[2] = dvec4(to_glm(from) - to_glm(at), 0);
    frame[3] = dvec4(to_glm(from), 1);
    return {.camera = {.vertical_fov = vertical_fov}, .world_from_camera = to_array(rigid_part(frame))};
}

std::vector<Index> camera_nodes(const Scene& scene) {
    std::vector<Index> nodes;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].camera != none) {
            nodes.push_back(node);
        }
    }
    std::ranges::sort(nodes, {}, [&](Index node) { return std::pair(scene.nodes[node].camera, node); });
    return nodes;
}

Viewpoint viewpoint_of(const Scene& scene, Index camera_node, double time) {
    if (camera_node < 0 || camera_node >= std::ssize(scene.nodes) || scene.nodes[camera_node].camera == none) {
        fail("node {} holds no camera", camera_node);
    }
    return {.camera = scene.cameras[scene.nodes[camera_node].camera],
            .world_from_camera = to_array(rigid_part(world_from_node_at(scene, camera_node, time)))};
}

Viewpoint framing_viewpoint(const Scene& scene, double time, Size picture) {
    return framing(posed_bounds(scene, pose_at(scene, time)), picture, 1);
}

Viewpoint viewpoint_of(const Turntable& turntable, double time) {
    if (!std::isnormal(turntable.seconds)) {
        fail("a turntable cannot turn in {} seconds", turntable.seconds);
    }
    const dmat4 turn = turn_about(to_glm(turntable.center), std::fmod(time / turntable.seconds, 1.0));
    return {turntable.start.camera, to_array(turn * to_glm(turntable.start.world_from_camera))};
}

Turntable framing_turntable(const Scene& scene, double time, Size picture) {
    constexpr int sides = 360;
    const WorldBounds bounds = posed_bounds(scene, pose_at(scene, time));
    return {.start = framing(bounds, picture, sides), .center = bounds.empty() ? Double3{} : to_array(bounds.center())};
}

}  // namespace dapple
