#pragma once

#include <optional>

#include "dapple/frame.h"
#include "dapple/query.h"
#include "render/device_scene.h"

// Both wait for the device.
namespace dapple {

/// `place` runs from 0 to 1 across the frame's picture.
std::optional<SurfaceHit> pick_surface(FrameGraph& graph, const DeviceScene& world, const Frame& frame, vec2 place);

std::vector<std::optional<SurfaceHit>> cast_rays(FrameGraph& graph, const DeviceScene& world,
                                                 std::span<const WorldRay> rays);

}  // namespace dapple
