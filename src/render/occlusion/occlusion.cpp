#include "render/occlusion/occlusion.h"

#include "geometry/features.h"
#include "render/occlusion/passes.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {
namespace {

BounceLight trace_occlusion(const Context& frame, const GBuffer& gbuffer, const Signal& highlights, uint variant) {
    FrameGraph& graph = frame.graph;
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size))};
    graph.compute("occlusion.aim", shaders::occlusion_aim, gbuffer.size,
                  OcclusionAim{read(gbuffer), write(queue.rays), frame.moment, frame.settings.occlusion_radius});

    const Buffer<uint> blocked = frame.tracer.occluded(graph, "occlusion.trace", queue);

    const std::size_t area = gbuffer.size.area();
    const bool reflects = variant == OCCLUSION_OF_ENVIRONMENT && (graph.features() & SPECULAR) != 0;
    BounceLight light{graph.transient<uvec2>(area), reflects ? graph.transient<uvec2>(area) : Signal()};
    graph.compute(
        "occlusion.resolve", {shaders::occlusion_resolve, variant}, gbuffer.size,
        OcclusionResolve{read(gbuffer), read(frame.world.lights), read(queue.rays), read(blocked), read(highlights),
                         write(light.diffuse), write(light.specular), frame.moment, first_sampled_sun(frame.world),
                         frame.settings.occlusion_intensity, frame.settings.glossy_roughness});
    return light;
}

}  // namespace

Signal ambient_occlusion(const Context& frame, const GBuffer& gbuffer) {
    return trace_occlusion(frame, gbuffer, {}, 0).diffuse;
}

BounceLight occluded_environment(const Context& frame, const GBuffer& gbuffer, const Signal& highlights) {
    return trace_occlusion(frame, gbuffer, highlights, OCCLUSION_OF_ENVIRONMENT);
}

bool has_sky(const DeviceScene& world) {
    const Environment& sky =
        world.geometry.scene.environment ? *world.geometry.scene.environment : world.lights.fallback;
    return sky.intensity > 0 && (sky.type != EnvironmentType::constant || sky.radiance != Float3{});
}

Signal sky_light(const Context& frame, const GBuffer& gbuffer, const Signal& added) {
    FrameGraph& graph = frame.graph;
    if (!has_sky(frame.world)) {
        return added ? added : graph.filled<uvec2>(gbuffer.size.area());
    }
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size))};
    graph.compute("sky.aim", shaders::occlusion_sky_aim, gbuffer.size,
                  OcclusionAim{read(gbuffer), write(queue.rays), frame.moment});

    const Buffer<uint> blocked = frame.tracer.occluded(graph, "sky.trace", queue);

    Signal light = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute("sky.resolve", shaders::occlusion_sky_resolve, gbuffer.size,
                  SkyResolve{read(gbuffer), read(frame.world.lights), read(queue.rays), read(blocked), read(added),
                             write(light)});
    return light;
}

Signal rough_reflection(const Context& frame, const GBuffer& gbuffer, const Signal& diffuse) {
    if ((frame.graph.features() & SPECULAR) == 0) {
        return {};
    }
    Signal specular = frame.graph.transient<uvec2>(gbuffer.size.area());
    frame.graph.compute(
        "reflections.resolve", shaders::occlusion_rough, gbuffer.size,
        RoughReflection{read(gbuffer), read(diffuse), write(specular), frame.settings.glossy_roughness});
    return specular;
}

}  // namespace dapple
