#include "render/standalone/standalone.h"

#include <xxhash.h>

#include "geometry/features.h"
#include "render/standalone/guided_paths.h"
#include "render_shaders.h"

namespace dapple {

namespace {

/// For each level of the filter. The wider its reach, the less two pixels may differ.
constexpr std::array filter_tolerances{40.0F, 28.0F, 20.0F, 14.0F};

/// With a batch more, their albedos still add up within 32 bits.
constexpr std::uint64_t most_tail_paths = 1U << 23U;

/// In a batch, at about 70 bytes each.
constexpr uint most_light_samples = 1U << 22U;

}  // namespace

GuidedLight guided_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                         const PathBudget& budget) {
    const auto pixels = static_cast<uint>(frame.size.area());
    GuidedLight result{graph.transient<PixelGuide>(pixels), graph.transient<vec4>(pixels)};
    const uint guiding = (world.features() & SPECULAR) != 0 ? guiding_surfaces : 1;
    Settings shortened = settings;
    shortened.reference_bounces = budget.bounces;
    // Sums run on from batch to batch, so that the factor does not jump where one ends.
    const Buffer<uint> tail_sums = graph.filled<uint>(TAIL_WORDS);
    const auto last_bounce = static_cast<uint>(budget.bounces);
    const uint batch_pixels = std::min(paths_per_batch(graph), most_light_samples / (last_bounce + 1)) / budget.samples;
    for (uint first = 0; first < pixels; first += batch_pixels) {
        const PathBatch batch{first, std::min(batch_pixels, pixels - first), 0, budget.samples, budget.seed};
        const uint count = batch.pixels * batch.samples;
        const Buffer<PathGuide> guides = graph.transient<PathGuide>(count);
        Buffer<vec4> before_last;
        const auto look = [&](uint bounce, const RayQueue& queue, const Buffer<Hit>& hits, const Buffer<Path>& paths,
                              const Buffer<vec4>& radiance) {
            if (bounce < guiding) {
                graph.compute("standalone.guide",
                              {shaders::standalone_guide, bounce == 0 ? STANDALONE_FIRST_SURFACE : 0}, Threads{count},
                              StandaloneGuide{read(world), read(queue.count), read(queue.rays), read(hits), read(paths),
                                              read(radiance), write(guides)});
            }
            // The first bounce is too unlike the later ones to stand for them.
            if (bounce > 1 && bounce == last_bounce) {
                before_last = graph.transient<vec4>(count);
                graph.compute("standalone.tail", shaders::standalone_tail, Threads{count},
                              StandaloneTail{read(world), read(queue.count), read(queue.rays), read(hits),
                                             read(radiance), write(before_last), write(tail_sums), count,
                                             std::uint64_t{first} * budget.samples < most_tail_paths ? 1U : 0U});
            }
        };
        const Buffer<vec4> lights = graph.filled<vec4>(std::size_t{count} * (last_bounce + 1));
        const Buffer<vec4> radiance = watched_paths(graph, world, frame, shortened, batch, look, lights);
        const ScopeEnd plain = graph.without_features();
        graph.compute(
            "standalone.gather", shaders::standalone_gather, Threads{batch.pixels},
            StandaloneGather{read(guides), read(radiance), read(before_last ? before_last : radiance), read(lights),
                             read(tail_sums), write(result.pixels), write(result.light), batch, last_bounce});
    }
    return result;
}

Picture standalone_picture(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings) {
    const Matrix4& place = frame.viewpoint.world_from_camera;
    const PathBudget budget{static_cast<uint>(settings.view_samples), settings.view_bounces,
                            XXH32(place.data(), sizeof(place), static_cast<uint>(settings.seed))};
    GuidedLight guided = guided_paths(graph, world, frame, settings, budget);

    const ScopeEnd plain = graph.without_features();
    const auto filter = [&](uint variant, std::size_t level) {
        const Buffer<vec4> filtered = graph.transient<vec4>(frame.size.area());
        graph.compute("standalone.filter", {shaders::standalone_filter, variant}, frame.size,
                      StandaloneFilter{read(guided.pixels), read(guided.light), write(filtered), to_glm(frame.size),
                                       1 << level, static_cast<float>(budget.samples), filter_tolerances.at(level)});
        guided.light = filtered;
    };
    filter(STANDALONE_MEASURES, 0);
    for (std::size_t level = 0; level < filter_tolerances.size(); ++level) {
        filter(level + 1 == filter_tolerances.size() ? STANDALONE_FINISHES : 0, level);
    }
    return {frame.size, guided.light};
}

}  // namespace dapple
