#pragma once

#include "render/context.h"

namespace dapple {

/// Brings the weather, the waves and the ruins to a moment. Returns whether any light may have changed.
bool follow_living_world(FrameGraph& graph, DeviceScene& world, double time, const dvec3& camera,
                         const Settings& settings);

/// Whether media, shores or particles will ask how far each camera ray went before any mirror or glass.
bool needs_camera_hits(const Context& frame);

}  // namespace dapple
