#include "render/paths/paths.h"

#include "geometry/features.h"
#include "render/reference/path_tracer.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr PathNames diffuse_names{"bounce.trace", "bounce.light", "bounce.shadows", "bounce.light"};
constexpr PathNames glossy_names{"reflections.trace", "reflections.light", "reflections.shadows", "reflections.light"};

SurfacePaths surface_paths(const Context& frame, const GBuffer& gbuffer, uint variant, uint turn, int bounces) {
    FrameGraph& graph = frame.graph;
    const PathNames& names = variant == PATHS_GLOSSY ? glossy_names : diffuse_names;
    const std::size_t area = gbuffer.size.area();
    SurfacePaths result{graph.transient<FirstStretch>(area), graph.transient<vec4>(area)};
    PathStart start{{graph.transient<Ray>(area), graph.filled<uint>(1)}, graph.transient<Path>(area)};
    graph.compute(names.scatter, {shaders::paths_start, variant}, gbuffer.size,
                  PathsStart{read(gbuffer), write(start.queue.count), write(start.queue.rays), write(start.paths),
                             write(result.stretches), write(result.radiance), turn, frame.moment.seed,
                             frame.settings.glossy_roughness});
    start.hits = frame.tracer.closest(graph, names.trace, start.queue);
    graph.compute(names.scatter, {shaders::paths_arrive, variant}, Threads{area, start.queue.count},
                  PathsArrive{read(frame.world), read(start.queue.count), read(start.queue.rays), read(start.hits),
                              write(start.paths), write(result.stretches), write(result.radiance),
                              first_sampled_sun(frame.world)});

    const PathCourse course{.batch = {0, static_cast<uint>(area), turn, 1, frame.moment.seed + variant},
                            .view = frame.view,
                            .last_bounce = static_cast<uint>(bounces),
                            .waits = false,
                            .names = names};
    follow_paths(graph, frame.world, frame.tracer, course, std::move(start), result.radiance);
    return result;
}

}  // namespace

SurfacePaths diffuse_paths(const Context& frame, const GBuffer& gbuffer, uint turn, int bounces) {
    return surface_paths(frame, gbuffer, 0, turn, bounces);
}

BounceLight brute_force_light(const Context& frame, const GBuffer& gbuffer) {
    FrameGraph& graph = frame.graph;
    const std::size_t area = gbuffer.size.area();
    const auto samples = static_cast<uint>(frame.settings.gi_samples);
    BounceLight light{graph.filled<uvec2>(area),
                      (graph.features() & SPECULAR) != 0 ? graph.filled<uvec2>(area) : Signal()};
    for (uint sample = 0; sample < samples; ++sample) {
        const SurfacePaths paths =
            diffuse_paths(frame, gbuffer, (frame.moment.frame * samples) + sample, frame.settings.gi_bounces);
        graph.compute("bounce.resolve", shaders::paths_resolve, gbuffer.size,
                      PathsResolve{read(gbuffer),
                                   read(paths.stretches),
                                   read(paths.radiance),
                                   {},
                                   write(light.diffuse),
                                   write(light.specular),
                                   {},
                                   1 / static_cast<float>(samples),
                                   frame.settings.glossy_roughness});
    }
    return light;
}

Reflections path_reflections(const Context& frame, const GBuffer& gbuffer, int samples, int bounces,
                             const Signal& rough, const Signal& highlights) {
    FrameGraph& graph = frame.graph;
    Reflections result{rough, graph.transient<float>(gbuffer.size.area())};
    for (int sample = 0; sample < samples; ++sample) {
        const uint turn = (frame.moment.frame * static_cast<uint>(samples)) + static_cast<uint>(sample);
        const SurfacePaths paths = surface_paths(frame, gbuffer, PATHS_GLOSSY, turn, bounces);
        graph.compute("reflections.resolve", {shaders::paths_resolve, PATHS_GLOSSY}, gbuffer.size,
                      PathsResolve{read(gbuffer),
                                   read(paths.stretches),
                                   read(paths.radiance),
                                   read(sample == 0 ? highlights : Signal()),
                                   {},
                                   write(result.light),
                                   write(result.distances),
                                   1 / static_cast<float>(samples)});
    }
    return result;
}

}  // namespace dapple
