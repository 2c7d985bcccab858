#include "dapple/opencv.h"

#include "base/log.h"
#include "scene/transform.h"

namespace dapple {
namespace {

/// Between OpenCV's axes and glTF's, either way.
dmat4 half_turn_about_x() {
    dmat4 turn(1);
    turn[1][1] = turn[2][2] = -1;
    return turn;
}

}  // namespace

Intrinsics scaled(const Intrinsics& intrinsics, Size size) {
    const dvec2 factor = dvec2(to_glm(size)) / dvec2(to_glm(intrinsics.size));
    return {.size = size,
            .fx = intrinsics.fx * factor.x,
            .fy = intrinsics.fy * factor.y,
            .cx = (intrinsics.cx + 0.5) * factor.x - 0.5,
            .cy = (intrinsics.cy + 0.5) * factor.y - 0.5,
            .distortion = intrinsics.distortion};
}

std::optional<Intrinsics> intrinsics_of(const Camera& camera, Size size) {
    if (camera.projection != Projection::perspective) {
        return std::nullopt;
    }
    const double height = size.height;
    const double focal = height / (2 * std::tan(camera.vertical_fov / 2));
    return Intrinsics{.size = size,
                      .fx = focal,
                      .fy = focal,
                      .cx = (size.width - 1) / 2.0 - camera.shift[0] * height,
                      .cy = (height - 1) / 2 + camera.shift[1] * height};
}

Viewpoint opencv_viewpoint(const Matrix4& camera_from_world) {
    constexpr double tolerance = 1e-3;  // Admits a matrix that was printed with four decimals
    const dmat4 matrix = to_glm(camera_from_world);
    const dmat3 rotation(matrix);
    const dmat3 error = transpose(rotation) * rotation - dmat3(1);
    if (!(length(error[0]) + length(error[1]) + length(error[2]) < tolerance) || determinant(rotation) < 0 ||
        transpose(matrix)[3] != dvec4(0, 0, 0, 1) || !std::isfinite(length(matrix[3]))) {
        fail("camera_from_world must be a rotation and a translation, with a last row of 0, 0, 0, 1");
    }
    return {.world_from_camera = to_array(rigid_part(inverse(matrix) * half_turn_about_x()))};
}

Matrix4 opencv_camera_from_world(const Viewpoint& viewpoint) {
    return to_array(half_turn_about_x() * inverse(rigid_part(to_glm(viewpoint.world_from_camera))));
}

}  // namespace dapple
