#pragma once

#include "render/device_scene.h"
#include "render/picture.h"
#include "render/reference/passes.h"

namespace dapple {

/// The reference: paths of unlimited length, with no clamp, cache or denoiser, under a one-pixel box filter.
/// With camera.reference_shutter it poses the world at other times, and leaves it as it is at the frame's.
/// With `view_flags` it captures light for the renderer itself, through no lens or shutter.
Picture path_trace(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                   const Progress& progress, uint view_flags = 0);

/// Some samples of a run of pixels.
struct PathRange {
    uint first_pixel = 0;
    uint pixels = 0;
    uint first_sample = 0;
    uint samples = 0;
};

/// Folds these paths into the running mean in `picture`, which must hold the samples before them. It has the lens,
/// but no shutter, and does not move the world.
void add_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
               const PathRange& range, const Picture& picture);

struct PathNames {
    std::string_view trace = "reference.trace";
    std::string_view scatter = "reference.scatter";
    std::string_view shadows = "reference.shadows";
    std::string_view add_light = "reference.add_light";
};

/// Called when `radiance` holds what the rays found by themselves, but no light sample from there.
using PathWatcher = std::function<void(uint bounce, const RayQueue& queue, const Buffer<Hit>& hits,
                                       const Buffer<Path>& paths, const Buffer<vec4>& radiance)>;

struct PathCourse {
    PathBatch batch{};
    View view{};
    uint last_bounce = ABSENT;  ///< The last at which a light is sampled
    bool transparent = false;
    bool caustics = false;
    bool waits = true;  ///< For the device, now and then, to learn whether any path is left
    PathNames names;
    PathWatcher watcher;
    /// If set, light samples are added here and not to `radiance`: a list of all paths for each bounce. Nothing then
    /// waits for a bounce's shadow rays, so several bounces' are traced at once, beside the later bounces.
    Buffer<vec4> lights;
};

struct PathStart {
    RayQueue queue;
    Buffer<Path> paths;  ///< Empty for camera rays. Otherwise the rays leave the surface that the camera sees
    Buffer<Hit> hits;    ///< Empty unless the rays have been traced
};

/// Adds each path's light to its entry of `radiance`. Paths from the camera overwrite it.
void follow_paths(FrameGraph& graph, const DeviceScene& world, Tracer& tracer, const PathCourse& course,
                  PathStart start, const Buffer<vec4>& radiance);

/// How many paths the device is best given at once.
uint paths_per_batch(const FrameGraph& graph);

/// The radiance of each path of one batch. It never waits for the device, so `reference.bounces` must be few.
/// `lights` is as in PathCourse.
Buffer<vec4> watched_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                           const PathBatch& batch, const PathWatcher& watcher, const Buffer<vec4>& lights);

}  // namespace dapple
