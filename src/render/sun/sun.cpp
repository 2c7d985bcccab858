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

}  // namespace dapple
