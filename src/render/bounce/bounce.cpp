#include "render/bounce/bounce.h"

#include "geometry/features.h"
#include "render/bounce/passes.h"
#include "render/debug/debug.h"
#include "render/gather/gather.h"
#include "render_shaders.h"

namespace dapple {

BounceLight bounce_light(const Context& frame, const GBuffer& gbuffer, const Sources& sources,
                         const ScreenLight& screen, Probes& probes, const Buffer<Ancestor>& ancestors,
                         const Signal& earlier_light, const Signal& added) {
    FrameGraph& graph = frame.graph;
    const Settings& settings = frame.settings;
    const bool is_half = settings.gi_resolution == Resolution::half;
    const auto rays_per_source = static_cast<uint>(settings.gi_rays);
    const bool is_first = probes.prepare(frame);

    const RayQueue queue{graph.transient<Ray>(sources.pixels.count * rays_per_source), sources.bounce_count};
    const Buffer<uint> marched = settings.march_steps > 0 ? graph.transient<uint>(queue.rays.count) : Buffer<uint>();
    graph.compute("bounce.aim", {shaders::bounce_aim, marched ? BOUNCE_MARCHES : 0},
                  Threads{queue.rays.count, queue.count},
                  BounceAim{.surfaces = read(gbuffer),
                            .sources = read(sources),
                            .screen = read(screen),
                            .probe_grid = read(probes).grid,
                            .rays = write(queue.rays),
                            .marched = write(marched),
                            .moment = frame.moment,
                            .rays_per_source = rays_per_source,
                            .cell_shift = is_half ? 1U : 0U,
                            .probe_resolution = static_cast<uint>(settings.probe_resolution),
                            .ray_length = is_first ? 0 : settings.gi_ray_length,
                            .march_steps = static_cast<uint>(settings.march_steps)});
    const Buffer<Hit> hits = frame.tracer.closest(graph, "bounce.trace", queue);

    const auto resolve = [&] {
        const Gathered gathered = gather(frame, probes, screen, queue, hits, {"bounce.light", "bounce.shadows"});
        const std::size_t area = gbuffer.size.area();
        BounceLight light{graph.transient<uvec2>(area),
                          (graph.features() & SPECULAR) != 0 ? graph.transient<uvec2>(area) : Signal()};
        graph.compute(
            "bounce.resolve", shaders::bounce_resolve, gbuffer.size,
            BounceResolve{read(gbuffer), read(sources), read(gathered), read(queue.rays), read(marched),
                          read(screen.pixels), read(ancestors), read(earlier_light), read(added), write(light.diffuse),
                          write(light.specular), rays_per_source, settings.glossy_roughness});
        light.links = chain_links(frame, gbuffer, sources, queue, hits, marched, gathered);
        return light;
    };
    if (is_first) {
        probes.fit(frame, queue, hits, true);
        resolve();  // Only to ask for the probes that this view needs
        probes.warm_up(frame);
    }
    probes.fit(frame, queue, hits, false);
    return resolve();
}

}  // namespace dapple
