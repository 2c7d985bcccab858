#include "render/standalone/standalone.h"

#include <xxhash.h>

#include "geometry/features.h"
#include "render/standalone/guided_paths.h"
#include "render_shaders.h"

namespace dapple {

GuidedLight guided_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                         const PathBudget& budget) {
    const auto pixels = static_cast<uint>(frame.size.area());
    GuidedLight result{graph.transient<PixelGuide>(pixels), graph.transient<vec4>(pixels)};
    const uint guiding = (world.features() & SPECULAR) != 0 ? guiding_surfaces : 1;
    Settings shortened = settings;
    shortened.reference_bounces = budget.bounces;
    const uint batch_pixels = paths_per_batch(graph) / budget.samples;
    for (uint first = 0; first < pixels; first += batch_pixels) {
        const PathBatch batch{first, std::min(batch_pixels, pixels - first), 0, budget.samples, budget.seed};
        const Buffer<PathGuide> guides = graph.transient<PathGuide>(std::size_t{batch.pixels} * batch.samples);
        const auto look = [&](uint bounce, const RayQueue& queue, const Buffer<Hit>& hits, const Buffer<Path>& paths,
                              const Buffer<vec4>& radiance) {
            if (bounce < guiding) {
                graph.compute("standalone.guide",
                              {shaders::standalone_guide, bounce == 0 ? STANDALONE_FIRST_SURFACE : 0},
                              Threads{guides.count},
                              StandaloneGuide{read(world), read(queue.count), read(queue.rays), read(hits), read(paths),
                                              read(radiance), write(guides)});
            }
        };
        const Buffer<vec4> radiance = watched_paths(graph, world, frame, shortened, batch, look);
        const ScopeEnd plain = graph.without_features();
        graph.compute("standalone.gather", shaders::standalone_gather, Threads{batch.pixels},
                      StandaloneGather{read(guides), read(radiance), write(result.pixels), write(result.light),
                                       view_of(frame, frame.size, world.geometry.origin), batch});
    }
    return result;
}

Picture standalone_picture(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings) {
    const Matrix4& place = frame.viewpoint.world_from_camera;
    const PathBudget budget{static_cast<uint>(settings.view_samples), settings.view_bounces,
                            XXH32(place.data(), sizeof(place), static_cast<uint>(settings.seed))};
    GuidedLight guided = guided_paths(graph, world, frame, settings, budget);

    vec4 tuning(16, 8, 100, 0.25);
    int levels = 3;
    const ScopeEnd plain = graph.without_features();
    const auto filter = [&](uint variant, int stride) {
        const Buffer<vec4> filtered = graph.transient<vec4>(frame.size.area());
        graph.compute("standalone.filter", {shaders::standalone_filter, variant}, frame.size,
                      StandaloneFilter{read(guided.pixels), read(guided.light), write(filtered), to_glm(frame.size),
                                       stride, static_cast<float>(budget.samples), tuning});
        guided.light = filtered;
    };
    filter(STANDALONE_MEASURES, 1);
    for (int level = 0; level < levels; ++level) {
        filter(level + 1 == levels ? STANDALONE_FINISHES : 0, 1 << level);
    }
    return {frame.size, guided.light};
}

}  // namespace dapple
