#include "render/camera.h"

namespace dapple {

View view_of(const Frame& frame, Size size, const dvec3& origin) {
    const Camera& camera = frame.viewpoint.camera;
    const dmat4 world_from_camera = to_glm(frame.viewpoint.world_from_camera);
    const auto axis = [&](int index) { return vec3(glm::normalize(dvec3(world_from_camera[index]))); };
    const bool orthographic = camera.projection == Projection::orthographic;
    const double half_height = orthographic ? camera.half_height : std::tan(camera.vertical_fov / 2);
    const bool colored = frame.background && !frame.background->transparent;
    return {.origin = dvec3(world_from_camera[3]) - origin,
            .near = static_cast<float>(camera.near),
            .axes = {axis(0), -axis(1), -axis(2)},
            .half_extent = {half_height * frame.size.width / frame.size.height, half_height},
            .size = to_glm(size),
            .jitter = vec2(0),
            .background = colored ? to_glm(frame.background->radiance) : vec3(0),
            .flags = (orthographic ? VIEW_ORTHOGRAPHIC : 0) | (frame.background ? VIEW_BACKGROUND : 0)};
}

}  // namespace dapple
