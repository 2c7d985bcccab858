#include "render/camera.h"

namespace dapple {

View view_of(const Frame& frame, Size size, const dvec3& origin) {
    const Camera& camera = frame.viewpoint.camera;
    const dmat4 world_from_camera = to_glm(frame.viewpoint.world_from_camera);
    const auto axis = [&](int index) { return vec3(glm::normalize(dvec3(world_from_camera[index]))); };
    const bool orthographic = camera.projection == Projection::orthographic;
    const double half_height = orthographic ? camera.half_height : std::tan(camera.vertical_fov / 2);
    const bool colored = frame.background && !frame.background->transparent;
    View view{.origin = dvec3(world_from_camera[3]) - origin,
              .near = static_cast<float>(camera.near),
              .axes = {axis(0), -axis(1), -axis(2)},
              .half_extent = {half_height * frame.size.width / frame.size.height, half_height},
              .center = dvec2(camera.shift[0], -camera.shift[1]) * (2 * half_height),
              .size = to_glm(size),
              .jitter = vec2(0),
              .background = colored ? to_glm(frame.background->radiance) : vec3(0),
              .flags = (orthographic ? VIEW_ORTHOGRAPHIC : 0) | (frame.background ? VIEW_BACKGROUND : 0)};
    if (camera.projection == Projection::panorama) {
        view.half_extent = {std::numbers::pi, std::numbers::pi / 2};
        view.center = vec2(0);
        view.flags |= VIEW_PANORAMA;
    }
    return view;
}

float aperture_radius(const Camera& camera, const Settings& settings) {
    if (camera.projection != Projection::perspective) {
        return 0;
    }
    const double focal_length = 0.001 * settings.sensor_height / (2 * std::tan(camera.vertical_fov / 2));
    return static_cast<float>(settings.depth_of_field * focal_length / (2 * settings.f_stop));
}

}  // namespace dapple
