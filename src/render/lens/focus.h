#pragma once

#include "render/picture.h"

// A focus is one float on the device: the inverse of the depth that is sharp.
namespace dapple {

class DeviceScene;

/// Moves the focus a share of the way to what is at the centre of a frame, or sets it to the distance in the settings.
void pull_focus(FrameGraph& graph, const PictureGeometry& geometry, const Settings& settings, float share,
                const Buffer<float>& focus);

/// The focus that a real-time frame would settle on, for a picture that has no G-buffer.
Buffer<float> find_focus(FrameGraph& graph, DeviceScene& world, const View& view, const Settings& settings);

}  // namespace dapple
