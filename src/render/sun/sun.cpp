#include "render/sun/sun.h"

#include "render/sun/passes.h"
#include "render_shaders.h"

namespace dapple {

namespace {

constexpr DenoiserStyle sun_style{.name = "sun.denoise", .most_frames = 32, .levels = 2, .tolerance = 1.5F};

/// From 0 to 1: how much of each frame's own visibility is kept everywhere. What casts a shadow is seldom much farther
/// from it than the camera is, so penumbrae look no wider than the sun does.
float least_sharpness(const View& view, const Sun& sun) {
    const float pixel_angle = 2 * view.half_extent.y / static_cast<float>(view.size.y);
    const float sun_pixels = 2 * std::sqrt(2 * sun.versine) / pixel_angle;
    return (view.flags & VIEW_ORTHOGRAPHIC) == 0 ? 1 - glm::smoothstep(2.0F, 4.0F, sun_pixels) : 0;
}

Signal trace_sun(const Context& frame, const GBuffer& gbuffer, const Sun& sun) {
    FrameGraph& graph = frame.graph;
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size)), .coherent = true};
    graph.compute("sun.aim", shaders::sun_aim, gbuffer.size,
                  SunAim{read(gbuffer), write(queue.rays), sun, frame.moment});

    const Buffer<uint> transmittance = frame.tracer.transmittance(graph, "sun.trace", queue);

    Signal visibility = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute("sun.resolve", shaders::sun_resolve, gbuffer.size,
                  SunResolve{read(queue.rays), read(transmittance), write(visibility), to_glm(gbuffer.size)});
    return visibility;
}

}  // namespace

std::optional<Sun> key_sun(const DeviceScene& world) {
    constexpr float widest_versine = 0.001F;  // Five degrees across
    const std::vector<Sun>& suns = world.lights.placed_suns;
    return !suns.empty() && suns.front().versine < widest_versine ? std::optional(suns.front()) : std::nullopt;
}

Signal sun_visibility(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                      Denoiser& denoiser) {
    const std::optional<Sun> sun = key_sun(frame.world);
    if (!sun) {
        denoiser = {};
        return {};
    }
    Signal own = trace_sun(frame, gbuffer, *sun);
    if (!frame.sampling.accumulates()) {
        return denoiser.denoise(frame, gbuffer, ancestors, own, sun_style);
    }
    frame.graph.prepare(shaders::sun_sharpen);
    const float sharpness = least_sharpness(frame.view, *sun);
    if (sharpness == 1 && frame.sampling.size == frame.sampling.largest) {  // Else its history must stay allocated
        denoiser = {};
        return own;
    }
    const Signal denoised = denoiser.denoise(frame, gbuffer, ancestors, own, sun_style);
    frame.graph.compute(sun_style.name, shaders::sun_sharpen, gbuffer.size,
                        SunSharpen{read(gbuffer.guides), read(denoised), write(own), to_glm(gbuffer.size), sharpness});
    return own;
}

}  // namespace dapple
