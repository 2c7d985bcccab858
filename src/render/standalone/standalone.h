#pragma once

#include "render/device_scene.h"
#include "render/picture.h"

// Clean pictures from paths alone, with no history.
namespace dapple {

/// A few short paths for each pixel, and a filter. It never waits for the device, and its noise is keyed by the
/// viewpoint and the seed alone.
Picture standalone_picture(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings);

/// The path tracer's picture of this frame, through Open Image Denoise on the host.
Picture open_image_denoise(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                           const Picture& noisy);

}  // namespace dapple
