#include "render/denoise/denoiser.h"

#include <algorithm>

#include "render/tune.h"
#include "render_shaders.h"

namespace dapple {

Buffer<Footprint> reproject(const Context& frame, const GBuffer& gbuffer, const Buffer<float>& distances) {
    Buffer<Footprint> footprints = frame.graph.transient<Footprint>(gbuffer.size.area());
    frame.graph.compute("reproject", {shaders::denoise_reproject, distances ? DENOISE_GLOSSY : 0}, gbuffer.size,
                        DenoiseReproject{read(gbuffer), read(gbuffer.previous_guides), read(distances),
                                         write(footprints), frame.view, frame.previous_view});
    return footprints;
}

Buffer<float> Denoiser::find_changes(FrameGraph& graph, Size size, std::string_view name) const {
    const Size tiles{divide_up(size.width, TILE_SIDE), divide_up(size.height, TILE_SIDE)};
    const Buffer<vec3> sums = graph.transient<vec3>(tiles.area());
    graph.compute(name, shaders::denoise_sum_tiles, tiles,
                  DenoiseSumTiles{read(light.previous), read(trend.previous), write(sums), to_glm(size)});
    Buffer<float> changes = graph.transient<float>(tiles.area());
    graph.compute(name, shaders::denoise_find_changes, tiles,
                  DenoiseFindChanges{read(sums), write(changes), to_glm(tiles)});
    return changes;
}

Signal Denoiser::denoise(const Context& frame, const GBuffer& gbuffer, const Buffer<Footprint>& footprints,
                         const Signal& noisy, const DenoiserStyle& style) {
    if (!noisy) {
        *this = {};
        return {};
    }
    FrameGraph& graph = frame.graph;
    const std::size_t area = gbuffer.size.area();
    light.advance(graph, area);
    trend.advance(graph, area);
    graph.prepare(shaders::denoise_sum_tiles);
    graph.prepare(shaders::denoise_find_changes);
    const Buffer<float> changes =
        frame.changing && light.previous ? find_changes(graph, gbuffer.size, style.name) : Buffer<float>();

    const auto frames = [&](float usual) { return std::clamp(usual * frame.settings.denoiser_history, 1.0F, 255.0F); };
    Signal estimate = graph.transient<uvec2>(area);
    graph.compute(style.name, shaders::denoise_accumulate, gbuffer.size,
                  DenoiseAccumulate{.surfaces = read(gbuffer),
                                    .noisy = read(noisy),
                                    .footprints = read(footprints),
                                    .previous_light = read(light.previous),
                                    .previous_trend = read(trend.previous),
                                    .changes = read(changes),
                                    .light = write(light.current),
                                    .trend = write(trend.current),
                                    .estimate = write(estimate),
                                    .still_frames = frames(style.still_frames),
                                    .moving_frames = frames(style.moving_frames),
                                    .least_variance = style.least_variance,
.frame = frame.moment.frame});

    float tolerance = style.tolerance * frame.settings.denoiser_strength;
    for (int level = 0; level < std::min(style.levels, frame.settings.denoiser_levels); ++level) {
        const Signal filtered = graph.transient<uvec2>(area);
        graph.compute(style.name, {shaders::denoise_filter, style.glossy ? DENOISE_GLOSSY : 0}, gbuffer.size,
                      DenoiseFilter{read(gbuffer), read(estimate), write(filtered), 1 << level,
                                    tolerance, style.normal_strictness, tune("PT", 0.004F), tune("PS", 0.15F)});
        tolerance *= style.tolerance_decay;
        estimate = filtered;
    }
    return estimate;
}

}  // namespace dapple
