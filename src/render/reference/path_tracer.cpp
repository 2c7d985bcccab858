#include "render/reference/path_tracer.h"

#include <algorithm>

#include "geometry/features.h"
#include "render/reference/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

// A GPU wants its launches full; the CPU wants its queues in cache.
constexpr uint gpu_batch_paths = 1U << 22U;
constexpr uint cpu_batch_paths = 1U << 17U;
constexpr uint most_batch_samples = 64;

/// How often the host asks whether any path is left.
constexpr uint bounces_per_check = 4;

RayQueue empty_queue(FrameGraph& graph, std::size_t capacity) {
    return {graph.transient<Ray>(capacity), graph.filled<uint>(1)};
}

Buffer<vec4> trace_batch(FrameGraph& graph, DeviceScene& world, const View& view, const PathBatch& batch,
                         bool transparent, bool caustics) {
    uint alive = batch.pixels * batch.samples;
    Buffer<vec4> radiance = graph.transient<vec4>(alive);
    RayQueue queue{graph.transient<Ray>(alive), graph.filled<uint>(1, alive), true};
    Buffer<Path> paths;
    graph.compute("reference.start", shaders::reference_start, Threads{alive},
                  ReferenceStart{write(queue.rays), view, batch});

    for (uint bounce = 0; alive > 0; ++bounce) {
        const Buffer<Hit> hits = world.tracer->closest(graph, "reference.trace", queue);
        const RayQueue next = empty_queue(graph, alive);
        const RayQueue shadows = empty_queue(graph, alive);
        const Buffer<Path> next_paths = graph.transient<Path>(alive);
        const Buffer<PendingLight> pending = graph.transient<PendingLight>(alive);
        graph.compute("reference.scatter", {shaders::reference_scatter, bounce == 0 ? REFERENCE_FIRST_BOUNCE : 0},
                      Threads{.counter = queue.count},
                      ReferenceScatter{.world = read(world),
                                       .count = read(queue.count),
                                       .rays = read(queue.rays),
                                       .hits = read(hits),
                                       .paths = read(paths),
                                       .next_count = write(next.count),
                                       .next_rays = write(next.rays),
                                       .next_paths = write(next_paths),
                                       .shadow_count = write(shadows.count),
                                       .shadow_rays = write(shadows.rays),
                                       .pending = write(pending),
                                       .radiance = write(radiance),
                                       .view = view,
                                       .batch = batch,
                                       .bounce = bounce,
                                       .transparent = transparent ? 1U : 0U,
                                       .caustics = caustics ? 1U : 0U});

        const Buffer<uint> answers = caustics ? world.tracer->occluded(graph, "reference.shadows", shadows)
                                              : world.tracer->transmittance(graph, "reference.shadows", shadows);
        graph.compute(
            "reference.add_light", shaders::reference_add_light, Threads{.counter = shadows.count},
            ReferenceAddLight{read(shadows.count), read(pending), read(answers), write(radiance), caustics ? 1U : 0U});
        queue = next;
        paths = next_paths;
        if ((bounce + 1) % bounces_per_check == 0) {
            alive = graph.download(queue.count).front();
        }
    }
    return radiance;
}

}  // namespace

Picture path_trace(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                   const Progress& progress, uint view_flags) {
    View view = view_of(frame, frame.size, world.geometry.origin);
    view.flags |= view_flags;
    Picture picture{frame.size, graph.transient<vec4>(frame.size.area())};
    const auto pixels = static_cast<uint>(frame.size.area());
    const auto samples = static_cast<uint>(settings.reference_samples);
    const uint batch_samples = std::min(samples, most_batch_samples);
    const uint batch_pixels =
        (graph.device().capabilities().host_memory ? cpu_batch_paths : gpu_batch_paths) / batch_samples;

    for (uint first_sample = 0; first_sample < samples; first_sample += batch_samples) {
        for (uint first_pixel = 0; first_pixel < pixels; first_pixel += batch_pixels) {
            const PathBatch batch{.first_pixel = first_pixel,
                                  .pixels = std::min(batch_pixels, pixels - first_pixel),
                                  .first_sample = first_sample,
                                  .samples = std::min(batch_samples, samples - first_sample),
                                  .seed = static_cast<uint>(settings.seed)};
            const Buffer<vec4> radiance =
                trace_batch(graph, world, view, batch, is_transparent(frame), settings.refracted_caustics);
            graph.compute("reference.average", shaders::reference_average, Threads{batch.pixels},
                          ReferenceAverage{read(radiance), write(picture.pixels), batch});
            if (progress) {
                const double part = static_cast<double>(first_pixel + batch.pixels) / pixels;
                progress((first_sample + batch.samples * part) / samples);
            }
        }
    }
    return picture;
}

}  // namespace dapple
