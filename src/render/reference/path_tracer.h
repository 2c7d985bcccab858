#pragma once

#include "render/device_scene.h"
#include "render/picture.h"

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

}  // namespace dapple
