#pragma once

#include <array>
#include <optional>

#include "dapple/scene.h"

// Cameras in OpenCV's conventions: +X right, +Y down, +Z forward, and the centre of the top left pixel at (0, 0).
namespace dapple {

struct Intrinsics {
    Size size;  ///< Of the calibrated picture
    double fx = 0;
    double fy = 0;
    double cx = 0;
    double cy = 0;
    std::array<double, 8> distortion{};  ///< k1, k2, p1, p2, k3, k4, k5, k6
};

/// The same lens on a picture with other pixels.
Intrinsics scaled(const Intrinsics& intrinsics, Size size);

/// Empty unless the camera is a perspective one.
std::optional<Intrinsics> intrinsics_of(const Camera& camera, Size size);

/// From [R | t], which takes the world's points into the camera's axes. Throws unless R is a rotation.
Viewpoint opencv_viewpoint(const Matrix4& camera_from_world);
Matrix4 opencv_camera_from_world(const Viewpoint& viewpoint);

}  // namespace dapple
