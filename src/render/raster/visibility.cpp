#include "render/raster/visibility.h"

#include <algorithm>

#include "render/raster/views.h"

namespace dapple {
namespace {

struct DeviceKind {
    bool host_memory = false;
    bool ray_tracing_cores = false;
    VisibilityMethod faster = VisibilityMethod::traced;
};

/// docs/rasteriser.md has the measurements. No device with ray-tracing cores has been measured, so those keep the
/// method that needs no meshlets.
constexpr std::array device_kinds{DeviceKind{true, false, VisibilityMethod::traced},
                                  DeviceKind{false, false, VisibilityMethod::traced},
                                  DeviceKind{false, true, VisibilityMethod::traced}};

VisibilityMethod visibility_method(const Settings& settings, const gpu::Capabilities& can) {
    if (settings.visibility != VisibilityMethod::automatic) {
        return settings.visibility;
    }
    const auto kind = std::ranges::find_if(device_kinds, [&](const DeviceKind& entry) {
        return entry.host_memory == can.host_memory && entry.ray_tracing_cores == can.ray_tracing_cores;
    });
    return can.rasteriser ? kind->faster : VisibilityMethod::traced;
}

}  // namespace

RasterMap rasterise_view(const Context& frame, std::string_view name, uint flags, DepthPyramid* occluders) {
    const View& view = frame.view;
    if ((view.flags & VIEW_PANORAMA) != 0) {
        // Twice as fine as the picture, since its samples fall between the texels.
        const uint side = std::max(view.size.x * 2 / 3, 2U);
        const std::vector<MapView> faces = cube_map_views(view.origin, view.near, side);
        return rasterise(frame, {.name = name, .views = faces, .size = {side, side}, .flags = flags});
    }
    // Staggered samples lie on a grid that is twice as fine.
    const uvec2 density = uvec2(glm::notEqual(frame.sampling.stagger, vec2(0))) + 1U;
    const MapView map_view = camera_map_view(view, density);
    return rasterise(frame, {.name = name,
                             .views = {&map_view, 1},
                             .size = {view.size.x * density.x, view.size.y * density.y},
                             .flags = flags,
                             .occluders = occluders});
}

RasterMap rasterised_visibility(const Context& frame, uint flags, DepthPyramid& occluders) {
    if (visibility_method(frame.settings, frame.graph.device().capabilities()) == VisibilityMethod::traced) {
        occluders = {};
        return {};
    }
    const uint seed = (frame.moment.frame + frame.moment.seed) << RAY_SEED_SHIFT;
    return rasterise_view(frame, "visibility.raster", MASK_ALL | RAY_SKIPS_BACKS | flags | seed, &occluders);
}

Buffer<Hit> camera_hits_in(const Context& frame, const RasterMap& map, const Buffer<Ray>& rays) {
    return hits_in(frame, "visibility.raster", map, rays, map.views.count == 1 ? HITS_THROUGH_VIEW : HITS_THROUGH_CUBE);
}

}  // namespace dapple
