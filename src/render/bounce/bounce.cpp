#include "render/bounce/bounce.h"

#include "geometry/features.h"
#include "render/bounce/passes.h"
#include "render/gather/gather.h"
#include "render_shaders.h"

namespace dapple {

BounceLight bounce_light(const Context& frame, const GBuffer& gbuffer, Probes& probes,
                         const Buffer<Footprint>& footprints, const Signal& earlier_light) {
    FrameGraph& graph = frame.graph;
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size))};
    graph.compute("bounce.aim", shaders::bounce_aim, gbuffer.size, BounceAim{read(gbuffer), write(queue.rays), frame.moment});
    const Buffer<Hit> hits = frame.tracer.closest(graph, "bounce.trace", queue);

    const auto resolve = [&] {
        const Gathered gathered = gather(frame, probes, queue, hits, {"bounce.light", "bounce.shadows"});
        const std::size_t area = gbuffer.size.area();
        BounceLight light{graph.transient<uvec2>(area),
                          (graph.features() & SPECULAR) != 0 ? graph.transient<uvec2>(area) : Signal()};
        graph.compute("bounce.resolve", shaders::bounce_resolve, gbuffer.size,
                      BounceResolve{read(gbuffer), read(gathered), read(queue.rays), read(footprints),
                                    read(earlier_light), write(light.diffuse), write(light.specular),
                                    frame.settings.glossy_roughness});
        return light;
    };
    if (probes.fit(frame, queue, hits)) {
        resolve();  // Only to ask for the probes that this view needs
        probes.warm_up(frame);
    }
    probes.update(frame);
    return resolve();
}

}  // namespace dapple
