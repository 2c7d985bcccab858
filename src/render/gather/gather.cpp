#include "render/gather/gather.h"

#include "geometry/features.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {
namespace {

bool is_partly_glass(const Material& material) {
    return material.transmission > 0 && (material.transmission * (1 - material.metallic) < 0.98F ||
                                         material.texture(TextureSlot::transmission).image != none);
}

}  // namespace

GatheredTable read(const Gathered& gathered) {
    return {read(gathered.hits),
            read(gathered.slots),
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
    const auto has = [&](uint features) { return (graph.features() & features) != 0; };
    const auto new_queue = [&] { return RayQueue{graph.transient<Ray>(capacity), graph.filled<uint>(1)}; };
    const RayQueue to_probes = new_queue();
    const RayQueue to_lights =
        has(SUN_LIGHTS | POINT_LIGHTS | TRIANGLE_LIGHTS | ENVIRONMENT_LIGHT) ? new_queue() : RayQueue();
    const RayQueue through_glass =
        has(TRANSMISSION) ? RayQueue{graph.transient<Ray>(capacity), queue.count} : RayQueue();
    const Buffer<uint> count = queue.count ? queue.count : graph.filled<uint>(1, static_cast<uint>(capacity));
    Buffer<Hit> glass_hits;
    if (through_glass.rays) {
        graph.compute(names.lighting, shaders::gather_aim_glass, Threads{capacity, queue.count},
                      GatherAimGlass{read(count), read(queue.rays), read(hits), write(through_glass.rays)});
        if (frame.world.any_material(is_partly_glass)) {
            glass_hits = frame.tracer.closest(graph, names.shadows, through_glass);
        }
    }

    const uint variant = (origins ? GATHER_GLOSSY : 0) | (glass_hits ? GATHER_PARTLY_GLASS : 0) |
                         (frame.settings.caustics && !origins ? GATHER_BESIDE_CAUSTICS : 0);
    Gathered gathered{
        .hits = graph.transient<HitLight>(capacity), .slots = graph.transient<uvec2>(capacity), .probes = &probes};
    graph.compute(names.lighting, {shaders::gather_light, variant}, Threads{capacity, queue.count},
                  GatherLight{.world = read(frame.world),
                              .probes = read(probes),
                              .screen = read(screen),
                              .count = read(count),
                              .rays = read(queue.rays),
                              .hits = read(hits),
                              .glass_hits = read(glass_hits),
                              .origins = read(origins),
                              .lit = write(gathered.hits),
                              .slots = write(gathered.slots),
                              .light_count = write(to_lights.count),
                              .light_rays = write(to_lights.rays),
                              .probe_count = write(to_probes.count),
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
