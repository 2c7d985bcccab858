#include "scene/transform.h"

#include <glm/gtc/quaternion.hpp>

namespace dapple {
namespace {

dvec3 direction_or(const dvec3& vector, const dvec3& fallback) {
    const double size = length(vector);
    return std::isnormal(size) ? vector / size : fallback;
}

}  // namespace

dmat4 compose(const Double3& translation, const Quaternion& rotation, const Double3& scale) {
    const dmat3 axes = mat3_cast(normalize(glm::dquat::wxyz(rotation[3], rotation[0], rotation[1], rotation[2])));
    return {dvec4(axes[0] * scale[0], 0), dvec4(axes[1] * scale[1], 0), dvec4(axes[2] * scale[2], 0),
            dvec4(to_glm(translation), 1)};
}

void decompose(Node& node) {
    if (!node.matrix) {
        return;
    }
    const dmat4 matrix = to_glm(*node.matrix);
    const dmat4 frame = rigid_part(matrix);
    const glm::dquat rotation = quat_cast(frame);
    node.translation = to_array(dvec3(matrix[3]));
    node.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
    node.scale = {dot(matrix[0], frame[0]), dot(matrix[1], frame[1]), dot(matrix[2], frame[2])};
    node.matrix.reset();
}

dmat4 rigid_part(const dmat4& transform) {
    const dvec3 back = direction_or(transform[2], {0, 0, 1});
    // Looking straight down with no usable Y, -Z is at the top of the picture, as on a map.
    const dvec3 spare_right = direction_or(cross(dvec3(0, 1, 0), back), {1, 0, 0});
    const dvec3 right = direction_or(cross(dvec3(transform[1]), back), spare_right);
    return {dvec4(right, 0), dvec4(cross(back, right), 0), dvec4(back, 0), dvec4(dvec3(transform[3]), 1)};
}

}  // namespace dapple
