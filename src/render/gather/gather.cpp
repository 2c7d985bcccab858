#include "render/gather/gather.h"

#include "geometry/features.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {

GatheredTable read(const Gathered& gathered) {
    return {read(gathered.hits),
            read(gathered.light_transmittance),
            read(gathered.probe_blocked),
            read(gathered.glass_transmittance),
            write(gathered.probes->asked_at),
            gathered.probes->round};
}

Gathered gather(const Context& frame, const Probes& probes, const ScreenLight& screen, const RayQueue& queue,
                const Buffer<Hit>& hits, const GatherNames& names, const Buffer<RayOrigin>& origins) {
    FrameGraph& graph = frame.graph;
    const std::size_t capacity = queue.rays.count;
    const auto queue_if = [&](uint features) {
        return (graph.features() & features) != 0 ? RayQueue{graph.transient<Ray>(capacity), queue.count} : RayQueue();
    };
    const RayQueue to_probes{graph.transient<Ray>(capacity), queue.count};
    const RayQueue to_lights = queue_if(SUN_LIGHTS | POINT_LIGHTS | TRIANGLE_LIGHTS | ENVIRONMENT_LIGHT);
    const RayQueue through_glass = queue_if(TRANSMISSION);
    const Buffer<uint> count = queue.count ? queue.count : graph.filled<uint>(1, static_cast<uint>(capacity));
    Gathered gathered{.hits = graph.transient<HitLight>(capacity), .probes = &probes};
    graph.compute(names.lighting, {shaders::gather_light, origins ? GATHER_GLOSSY : 0}, Threads{capacity},
                  GatherLight{.world = read(frame.world),
                              .probes = read(probes),
                              .screen = read(screen),
                              .count = read(count),
                              .rays = read(queue.rays),
                              .hits = read(hits),
                              .origins = read(origins),
                              .lit = write(gathered.hits),
                              .light_rays = write(to_lights.rays),
                              .probe_rays = write(to_probes.rays),
                              .glass_rays = write(through_glass.rays),
                              .first_sun = first_sampled_sun(frame.world),
                              .key = probes.round + frame.moment.seed});

    gathered.probe_blocked = frame.tracer.occluded(graph, names.shadows, to_probes);
    if (to_lights.rays) {
        gathered.light_transmittance = frame.tracer.transmittance(graph, names.shadows, to_lights);
    }
    if (through_glass.rays) {
        gathered.glass_transmittance = frame.tracer.transmittance(graph, names.shadows, through_glass);
    }
    return gathered;
}

}  // namespace dapple
