#include "render/reflections/reflections.h"

#include "render/gather/gather.h"
#include "render/reflections/passes.h"
#include "render_shaders.h"

namespace dapple {

Reflections reflections(const Context& frame, const GBuffer& gbuffer, const Sources& sources, const ScreenLight& screen,
                        const Probes& probes, const Signal& rough, const Signal& highlights,
                        const Signal& bounce_light) {
    FrameGraph& graph = frame.graph;
    const std::size_t area = gbuffer.size.area();
    const RayQueue queue{graph.transient<Ray>(area), graph.filled<uint>(1)};
    const Buffer<RayOrigin> origins = graph.transient<RayOrigin>(area);
    const Buffer<GlossyRay> aimed = graph.transient<GlossyRay>(area);
    graph.compute("reflections.aim", shaders::reflections_aim, Threads{area, sources.count},
                  ReflectionsAim{read(gbuffer), read(sources), read(probes).grid, write(queue.count), write(queue.rays),
                                 write(origins), write(aimed), frame.moment, frame.settings.glossy_roughness,
                                 static_cast<uint>(frame.settings.probe_resolution), frame.settings.gi_ray_length});

    const Buffer<Hit> hits = frame.tracer.closest(graph, "reflections.trace", queue);
    const Gathered gathered =
        gather(frame, probes, screen, queue, hits, {"reflections.light", "reflections.shadows"}, origins);

    Reflections result{rough, graph.transient<float>(area)};
    graph.compute(
        "reflections.resolve", shaders::reflections_resolve, gbuffer.size,
        ReflectionsResolve{read(sources), read(gathered), read(hits), read(aimed), read(bounce_light), read(highlights),
                           write(result.light), write(result.distances), to_glm(gbuffer.size)});
    return result;
}

}  // namespace dapple
