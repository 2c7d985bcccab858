#include "render/denoise/denoiser.h"

#include <algorithm>

#include "render/temporal/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Until a still has this many for each pixel, their noise is too little known.
constexpr float least_restoring_samples = 4;

/// The share by which blur makes denoised light wrong, at scale 1.
constexpr float blur_error = 0.05F;

}  // namespace

Buffer<Ancestor> reproject(const Context& frame, const GBuffer& gbuffer, History<Ancestor>& ancestors,
                           const Buffer<float>& distances) {
    ancestors.advance(frame.graph, gbuffer.capacity);
    frame.graph.compute(
        "reproject", {shaders::denoise_reproject, distances ? DENOISE_GLOSSY : 0}, gbuffer.size,
        DenoiseReproject{read(gbuffer), read(gbuffer.previous_guides), read(distances), read(ancestors.previous),
                         write(ancestors.current), frame.view, frame.previous_view});
    return ancestors.current;
}

Buffer<float> Denoiser::find_changes(FrameGraph& graph, std::string_view name) const {
    const Size tiles = tiles_of(size);
    const Buffer<vec3> sums = graph.transient<vec3>(tiles.area());
    graph.compute(name, shaders::denoise_sum_tiles, tiles,
                  DenoiseSumTiles{read(light.previous), read(trend.previous), write(sums), to_glm(size)});
    Buffer<float> changes = graph.transient<float>(tiles.area());
    graph.compute(name, shaders::denoise_find_changes, tiles,
                  DenoiseFindChanges{read(sums), write(changes), to_glm(tiles)});
    return changes;
}

Signal Denoiser::denoise(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                         const Signal& noisy, const DenoiserStyle& style) {
    if (!noisy) {
        *this = {};
        return {};
    }
    FrameGraph& graph = frame.graph;
    const std::size_t area = gbuffer.size.area();
    light.advance(graph, gbuffer.capacity);
    trend.advance(graph, gbuffer.capacity);
    graph.prepare(shaders::denoise_sum_tiles);
    graph.prepare(shaders::denoise_find_changes);
    const Buffer<float> changes = frame.changing && light.previous ? find_changes(graph, style.name) : Buffer<float>();

    Signal estimate = graph.transient<uvec2>(area);
    graph.compute(style.name, shaders::denoise_accumulate, gbuffer.size,
                  DenoiseAccumulate{.surfaces = read(gbuffer),
                                    .noisy = read(noisy),
                                    .ancestors = read(ancestors),
                                    .previous_light = read(light.previous),
                                    .previous_trend = read(trend.previous),
                                    .changes = read(changes),
                                    .light = write(light.current),
                                    .trend = write(trend.current),
                                    .estimate = write(estimate),
                                    .previous_size = to_glm(std::exchange(size, gbuffer.size)),
                                    .most_frames = std::max(style.most_frames * frame.settings.denoiser_history, 1.0F),
                                    .least_variance = style.least_variance,
                                    .frame = frame.moment.frame});

    // Upscaling enlarges blur, and averages some of the noise itself.
    const float scale = std::min(frame.sampling.scale, 1.0F);
    const float tolerance =
        style.tolerance * frame.settings.denoiser_strength * (frame.still_frames > 0 ? scale : std::sqrt(scale));
    for (int level = 0; level < std::min(style.levels, frame.settings.denoiser_levels); ++level) {
        const Signal filtered = graph.transient<uvec2>(area);
        graph.compute(style.name, {shaders::denoise_filter, style.glossy ? DENOISE_GLOSSY : 0}, gbuffer.size,
                      DenoiseFilter{read(gbuffer), read(estimate), write(filtered), 1 << level, tolerance});
        estimate = filtered;
    }
    const uint variant = style.glossy ? DENOISE_GLOSSY : 0;
    graph.prepare({shaders::denoise_restore, variant});
    const float samples = std::min(scale * scale * static_cast<float>(frame.still_frames), MOST_STILL_SAMPLES);
    if (frame.sampling.accumulates() && samples > least_restoring_samples) {
        const float accepted_variance = (samples - least_restoring_samples) * blur_error * blur_error / (scale * scale);
        graph.compute(style.name, {shaders::denoise_restore, variant}, gbuffer.size,
                      DenoiseRestore{read(gbuffer.guides), read(noisy), read(light.current), write(estimate),
                                     to_glm(gbuffer.size), accepted_variance, style.least_variance});
    }
    return estimate;
}

}  // namespace dapple
