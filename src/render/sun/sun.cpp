#include "render/sun/sun.h"

#include "render/sun/passes.h"
#include "render_shaders.h"

namespace dapple {

std::optional<Sun> key_sun(const DeviceScene& world) {
    constexpr float widest_versine = 0.001F;  // Five degrees across
    const std::vector<Sun>& suns = world.lights.placed_suns;
    return !suns.empty() && suns.front().versine < widest_versine ? std::optional(suns.front()) : std::nullopt;
}

Signal sun_visibility(const Context& frame, const GBuffer& gbuffer) {
    const std::optional<Sun> sun = key_sun(frame.world);
    if (!sun) {
        return {};
    }
    FrameGraph& graph = frame.graph;
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size)), .coherent = true};
    graph.compute("sun.aim", shaders::sun_aim, gbuffer.size,
                  SunAim{read(gbuffer), write(queue.rays), *sun, frame.moment});

    const Buffer<uint> transmittance = frame.tracer.transmittance(graph, "sun.trace", queue);

    Signal visibility = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute("sun.resolve", shaders::sun_resolve, gbuffer.size,
                  SunResolve{read(queue.rays), read(transmittance), write(visibility), to_glm(gbuffer.size)});
    return visibility;
}

Signal keep_hard_shadows(const Context& frame, const GBuffer& gbuffer, const Signal& own, const Signal& denoised) {
    const std::optional<Sun> sun = key_sun(frame.world);
    if (!sun || !frame.sampling.accumulates()) {
        return denoised;
    }
    // What casts a shadow is seldom much farther from it than the camera is, so penumbrae look no wider than the sun.
    const float pixel_angle = 2 * frame.view.half_extent.y / static_cast<float>(frame.view.size.y);
    const float sun_pixels = 2 * std::sqrt(2 * sun->versine) / pixel_angle;
    const bool has_perspective = (frame.view.flags & VIEW_ORTHOGRAPHIC) == 0;
    const float least_sharpness = has_perspective ? 1 - glm::smoothstep(1.0F, 5.0F, sun_pixels) : 0;
    frame.graph.compute(
        "sun.denoise", shaders::sun_sharpen, gbuffer.size,
        SunSharpen{read(gbuffer.guides), read(denoised), write(own), to_glm(gbuffer.size), least_sharpness});
    return own;
}

}  // namespace dapple
