#include "render/raster/visibility.h"

#include "render/raster/device_table.h"
#include "render/raster/views.h"

namespace dapple {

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
    if (visibility_method(frame) == VisibilityMethod::traced) {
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
