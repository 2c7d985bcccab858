#include "render/shutter/motion_blur.h"

#include <algorithm>

#include "render/shutter/passes.h"
#include "render_shaders.h"

namespace dapple {

Buffer<vec4> motion_blur(FrameGraph& graph, const Picture& picture, float open_share) {
    const PictureGeometry& geometry = picture.geometry;
    const uint wraps = (geometry.view.flags & VIEW_PANORAMA) != 0 ? 1 : 0;
    const PixelGrid grid{to_glm(picture.size), wraps};
    const PixelGrid rendered{geometry.view.size, wraps};
    const PixelGrid tiles = coarser_grid(rendered, BLUR_TILE_SIDE);
    const vec2 enlargement = vec2(grid.size) / vec2(rendered.size);
    const vec2 tile_extent = enlargement * static_cast<float>(BLUR_TILE_SIDE);
    const float longest = std::clamp(static_cast<float>(grid.size.y) / 8, 64.0F, 1024.0F);
    const auto reach = static_cast<int>(std::ceil(longest / 2 / std::min(tile_extent.x, tile_extent.y)));

    const Buffer<Streak> streaks = graph.transient<Streak>(size_of(rendered).area());
    const Buffer<uint> starting = graph.filled<uint>(size_of(tiles).area());
    graph.compute("motion_blur.survey", shaders::shutter_survey, size_of(rendered),
                  ShutterSurvey{read(geometry.guides), read(geometry.motions), write(streaks), write(starting),
                                geometry.view, rendered, enlargement * open_share, longest});
    const Buffer<uint> crossing = graph.transient<uint>(starting.count);
    graph.compute("motion_blur.survey", shaders::shutter_spread, size_of(tiles),
                  ShutterSpread{read(starting), write(crossing), tiles, tile_extent, reach});
    Buffer<vec4> blurred = graph.transient<vec4>(picture.size.area());
    graph.compute("motion_blur", shaders::shutter_gather, picture.size,
                  ShutterGather{read(picture.pixels), read(streaks), read(crossing), write(blurred), grid, rendered});
    return blurred;
}

void prepare_motion_blur(FrameGraph& graph) {
    graph.prepare(shaders::shutter_survey);
    graph.prepare(shaders::shutter_spread);
    graph.prepare(shaders::shutter_gather);
}

}  // namespace dapple
