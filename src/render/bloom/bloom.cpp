#include "render/bloom/bloom.h"

#include <algorithm>

#include "render/bloom/passes.h"
#include "render_shaders.h"

namespace dapple {

Glow bloom(FrameGraph& graph, const Picture& picture, const PixelGrid& grid, float share, float radius,
           const GlowHistory& history) {
    // Level n is halved n times, and spreads light over about 2^(n + 1) pixels.
    constexpr float octaves = 5;
    const float widest = std::log2(radius * static_cast<float>(grid.size.y)) - 1;
    const auto share_from = [&](uint level) {
        return std::clamp((widest + 1 - static_cast<float>(level)) / octaves, 0.0F, 1.0F);
    };
    const auto grid_of = [&](uint level) { return coarser_grid(grid, 1U << level); };
    if (share == 0 || share_from(1) == 0) {
        return {};
    }

    std::vector<Buffer<vec4>> levels{picture.pixels};
    for (uint level = 1; share_from(level) > 0; ++level) {
        const Size size = size_of(grid_of(level));
        levels.push_back(graph.transient<vec4>(size.area()));
        graph.compute("bloom", {shaders::bloom_halve, level == 1 ? BLOOM_FROM_PICTURE : 0}, size,
                      BloomHalve{read(levels[level - 1]), write(levels[level]), grid_of(level - 1)});
    }
    const auto coarsest = static_cast<uint>(levels.size() - 1);
    const uint steadied = std::max(coarsest, 4U) - 3;
    const Size steadied_size = size_of(grid_of(steadied));
    const PictureGeometry& geometry = picture.geometry;
    graph.prepare(shaders::bloom_steady);
    for (uint level = coarsest; level > 0; --level) {
        if (level < coarsest) {
            graph.compute("bloom", shaders::bloom_merge, size_of(grid_of(level)),
                          BloomMerge{read(levels[level + 1]), write(levels[level]), grid_of(level),
                                     share_from(level + 1) / share_from(level)});
        }
        if (level == steadied && history.size == steadied_size && geometry.motions) {
            graph.compute("bloom", shaders::bloom_steady, steadied_size,
                          BloomSteady{read(geometry.motions), read(history.pixels), write(levels[level]), geometry.view,
                                      grid_of(level), history.frames_ago});
        }
    }
    return {levels[1], share * share_from(1),
            geometry.motions ? GlowHistory{levels[steadied], steadied_size} : GlowHistory{}};
}

}  // namespace dapple
