#include "render/lens/depth_of_field.h"

#include <algorithm>

#include "render/lens/passes.h"
#include "render_shaders.h"

namespace dapple {

Buffer<vec4> depth_of_field(FrameGraph& graph, const Picture& picture, float aperture, const Buffer<float>& focus,
                            Buffer<float>& depths) {
    const PictureGeometry& geometry = picture.geometry;
    const PixelGrid grid{to_glm(picture.size)};
    const PixelGrid tiles = coarser_grid(grid, BLUR_TILE_SIDE);
    const auto height = static_cast<float>(picture.size.height);
    const float widest = std::clamp(height / 20, 16.0F, WIDEST_BLUR);

    const Buffer<float> earlier = depths.count == picture.size.area() ? depths : Buffer<float>();
    depths = graph.transient<float>(picture.size.area());
    const Buffer<float> blurs = graph.transient<float>(picture.size.area());
    const Buffer<LensTile> starting = graph.filled<LensTile>(size_of(tiles).area());
    graph.compute("depth_of_field.survey", shaders::lens_measure, picture.size,
                  LensMeasure{read(geometry.guides), read(geometry.motions), read(focus), read(earlier), write(depths),
                              write(blurs), write(starting), grid, PixelGrid{geometry.view.size}, geometry.view.jitter,
                              aperture * height / (2 * geometry.view.half_extent.y), widest});
    const Buffer<LensTile> reaching = graph.transient<LensTile>(starting.count);
    graph.compute("depth_of_field.survey", shaders::lens_spread, size_of(tiles),
                  LensSpread{read(starting), write(reaching), tiles,
                             static_cast<int>(std::ceil(widest * LENS_OVERREACH / BLUR_TILE_SIDE))});

    const auto levels = static_cast<uint>(std::log2(widest / LEVEL_BEGINS)) + 1;
    const auto grid_of = [&](uint level) { return coarser_grid(grid, 1U << level); };
    std::array<uint, LENS_LEVELS + 1> starts{};
    for (uint level = 1; level < levels; ++level) {
        starts[level + 1] = starts[level] + static_cast<uint>(size_of(grid_of(level)).area());
    }
    const Buffer<LensPatch> patches = graph.transient<LensPatch>(starts[levels]);
    const auto read_picture = [&] { return LensPicture{read(picture.pixels), read(blurs), grid}; };
    for (uint level = 1; level < levels; ++level) {
        graph.compute("depth_of_field.pyramid", {shaders::lens_halve, level == 1 ? LENS_FROM_PICTURE : 0},
                      size_of(grid_of(level)),
                      LensHalve{read_picture(), write(patches), grid_of(level - 1), starts[level - 1], starts[level]});
    }

    const auto gather = [&](uint variant, Size size, const Buffer<vec4>& halved) {
        Buffer<vec4> blurred = graph.transient<vec4>(size.area());
        LensGather parameters{read_picture(),          read(patches), read(reaching), read(halved), write(blurred), {},
                              static_cast<int>(levels)};
        std::copy_n(starts.begin(), LENS_LEVELS, parameters.starts);
        graph.compute("depth_of_field", {shaders::lens_gather, variant}, size, parameters);
        return blurred;
    };
    return gather(0, picture.size, gather(LENS_AT_HALF_SIZE, size_of(grid_of(1)), {}));
}

}  // namespace dapple
