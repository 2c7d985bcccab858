#pragma once

#include "render/device_scene.h"
#include "render/picture.h"

namespace dapple {

/// The reference: paths of unlimited length, with no clamp, cache or denoiser, under a one-pixel box filter.
Picture path_trace(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                   const Progress& progress, uint view_flags = 0);

}  // namespace dapple
