#pragma once

#include "render/device_scene.h"
#include "render/outputs/labels.h"
#include "render/picture.h"

namespace dapple {

/// The frame's picture, with the shadow catchers black and as opaque as the share of direct light that they lose.
Picture catch_shadows(FrameGraph& graph, const DeviceScene& world, const Frame& frame, const Settings& settings,
                      const NodeLabels& labels, const Picture& picture);

}  // namespace dapple
