#include "render/reference/path_tracer.h"

#include <algorithm>

#include "geometry/features.h"
#include "render/lens/focus.h"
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

/// For PathCourse::lights. The first runs beside the later bounces, and the second beside the last round.
constexpr uint deferred_searches = 2;

/// Each batch of samples has one time, so an open shutter wants this many of them where there are samples enough.
constexpr uint shutter_slices = 256;

struct TracedCamera {
    View view;
    float aperture = 0;
    Buffer<float> focus;
    bool transparent = false;
};

TracedCamera traced_camera(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings) {
    const View view = view_of(frame, frame.size, world.geometry.origin);
    const float aperture = aperture_radius(frame.viewpoint.camera, settings);
    return {view, aperture, aperture > 0 ? find_focus(graph, world, view, settings) : graph.filled<float>(1),
            is_transparent(frame)};
}

RayQueue empty_queue(FrameGraph& graph, std::size_t capacity) {
    return {graph.transient<Ray>(capacity), graph.filled<uint>(1)};
}

Buffer<vec4> trace_batch(FrameGraph& graph, DeviceScene& world, const TracedCamera& camera, const PathBatch& batch,
                         const Settings& settings, const PathWatcher& watcher = {}, const Buffer<vec4>& lights = {}) {
    const uint count = batch.pixels * batch.samples;
    Buffer<vec4> radiance = graph.transient<vec4>(count);
    RayQueue queue{graph.transient<Ray>(count), graph.filled<uint>(1, count), true};
    graph.compute("reference.start", shaders::reference_start, Threads{count},
                  ReferenceStart{write(queue.rays), read(camera.focus), camera.view, batch, camera.aperture});
    const PathCourse course{.batch = batch,
                            .view = camera.view,
                            .last_bounce = static_cast<uint>(settings.reference_bounces),
                            .transparent = camera.transparent,
                            .caustics = settings.refracted_caustics,
                            .waits = !watcher,
                            .watcher = watcher,
                            .lights = lights};
    follow_paths(graph, world, *world.tracer, course, {std::move(queue)}, radiance);
    return radiance;
}

void fold_in(FrameGraph& graph, DeviceScene& world, const TracedCamera& camera, const Settings& settings,
             const PathRange& range, const Picture& picture) {
    const PathBatch batch{range.first_pixel, range.pixels, range.first_sample, range.samples,
                          static_cast<uint>(settings.seed)};
    const Buffer<vec4> radiance = trace_batch(graph, world, camera, batch, settings);
    graph.compute("reference.average", shaders::reference_average, Threads{batch.pixels},
                  ReferenceAverage{read(radiance), write(picture.pixels), batch});
}

/// Poses the world, and returns the camera's view then.
View move_to(FrameGraph& graph, DeviceScene& world, Frame frame, const Settings& settings, double time) {
    world.update(graph, pose_at(world.geometry.scene, time), settings);
    if (frame.camera_path) {
        frame.viewpoint = frame.camera_path(time);
    }
    return view_of(frame, frame.size, world.geometry.origin);
}

}  // namespace

void follow_paths(FrameGraph& graph, const DeviceScene& world, Tracer& tracer, const PathCourse& course,
                  PathStart start, const Buffer<vec4>& radiance) {
    auto& [queue, paths, first_hits] = start;
    const PathNames& names = course.names;
    const bool caustics = course.caustics;
    const bool has_only_suns = (world.features() & (POINT_LIGHTS | TRIANGLE_LIGHTS | ENVIRONMENT_LIGHT)) == 0;
    auto alive = static_cast<uint>(queue.rays.count);
    // A search takes as long as its slowest ray, so a few large ones beat many small ones.
    const uint bounces_per_search = course.lights ? divide_up(course.last_bounce + 1, deferred_searches) : 1;
    RayQueue shadows;
    Buffer<PendingLight> pending;
    std::vector<std::pair<RayQueue, Buffer<PendingLight>>> in_use_aside;
    for (uint bounce = paths ? 1 : 0; alive > 0; ++bounce) {
        const Buffer<Hit> hits = first_hits ? std::exchange(first_hits, {}) : tracer.closest(graph, names.trace, queue);
        const RayQueue next = empty_queue(graph, alive);
        if (!pending) {
            shadows = empty_queue(graph, std::size_t{alive} * bounces_per_search);
            shadows.coherent = bounce == 0 && has_only_suns && bounces_per_search == 1;
            pending = graph.transient<PendingLight>(shadows.rays.count);
        }
        const Buffer<Path> next_paths = graph.transient<Path>(alive);
        graph.compute(names.scatter, {shaders::reference_scatter, bounce == 0 ? REFERENCE_FIRST_BOUNCE : 0},
                      course.lights ? Threads{alive} : Threads{.counter = queue.count},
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
                                       .view = course.view,
                                       .batch = course.batch,
                                       .bounce = bounce,
                                       .transparent = course.transparent ? 1U : 0U,
                                       .caustics = caustics ? 1U : 0U,
                                       .first_light = course.lights ? bounce * alive : 0});
        if (course.watcher) {
            course.watcher(bounce, queue, hits, paths, radiance);
        }
        if (bounce > course.last_bounce) {
            break;  // This round only found the lights that the last light samples left to rays
        }

        if ((bounce + 1) % bounces_per_search == 0 || bounce == course.last_bounce) {
            const ScopeEnd beside = course.lights ? graph.aside() : ScopeEnd([] {});
            const Buffer<uint> answers = caustics ? tracer.occluded(graph, names.shadows, shadows)
                                                  : tracer.transmittance(graph, names.shadows, shadows);
            graph.compute(names.add_light, shaders::reference_add_light, Threads{.counter = shadows.count},
                          ReferenceAddLight{read(shadows.count), read(pending), read(answers),
                                            write(course.lights ? course.lights : radiance), caustics ? 1U : 0U});
            if (course.lights) {
                in_use_aside.emplace_back(shadows, pending);  // A bounce that reused their memory would have to wait
            }
            shadows = {};
            pending = {};
        }
        queue = next;
        paths = next_paths;
        if (course.waits && (bounce + 1) % bounces_per_check == 0) {
            alive = graph.download(queue.count).front();
        }
    }
}

Picture path_trace(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                   const Progress& progress, uint view_flags) {
    const Settings effects = view_flags == 0 ? settings : Settings();
    TracedCamera camera = traced_camera(graph, world, frame, effects);
    Picture picture{frame.size, graph.transient<vec4>(frame.size.area())};
    const double open_seconds = effects.reference_shutter ? frame.interval * effects.shutter_angle / 360 : 0;
    const auto pixels = static_cast<uint>(frame.size.area());
    const auto samples = static_cast<uint>(settings.reference_samples);
    const uint batch_samples =
        std::min(open_seconds > 0 ? divide_up(samples, shutter_slices) : samples, most_batch_samples);
    const uint batch_pixels = paths_per_batch(graph) / batch_samples;

    for (uint first_sample = 0; first_sample < samples; first_sample += batch_samples) {
        const uint taken = std::min(batch_samples, samples - first_sample);
        if (open_seconds > 0) {
            const double middle = (first_sample + taken / 2.0) / samples;
            camera.view = move_to(graph, world, frame, settings, frame.time + open_seconds * (middle - 0.5));
        }
        camera.view.flags |= view_flags;
        for (uint first_pixel = 0; first_pixel < pixels; first_pixel += batch_pixels) {
            const PathRange range{first_pixel, std::min(batch_pixels, pixels - first_pixel), first_sample, taken};
            fold_in(graph, world, camera, settings, range, picture);
            if (progress) {
                const double part = static_cast<double>(first_pixel + range.pixels) / pixels;
                progress((first_sample + taken * part) / samples);
            }
        }
    }
    if (open_seconds > 0) {
        move_to(graph, world, frame, settings, frame.time);
    }
    return picture;
}

uint paths_per_batch(const FrameGraph& graph) {
    return graph.device().capabilities().host_memory ? cpu_batch_paths : gpu_batch_paths;
}

Buffer<vec4> watched_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                           const PathBatch& batch, const PathWatcher& watcher, const Buffer<vec4>& lights) {
    return trace_batch(graph, world, traced_camera(graph, world, frame, settings), batch, settings, watcher, lights);
}

void add_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
               const PathRange& range, const Picture& picture) {
    fold_in(graph, world, traced_camera(graph, world, frame, settings), settings, range, picture);
}

}  // namespace dapple
