#pragma once

#include <vector>

#include "dapple/statistics.h"
#include "geometry/geometry.h"

namespace dapple {

/// Times each of the device's tracers on the same rays: one for each pixel, tile by tile, and from each hit one
/// cosine-weighted ray and one toward the sun, unsorted. Restarts the graph's timers.
std::vector<TracerSpeed> time_tracers(FrameGraph& graph, const Geometry& geometry, const Viewpoint& viewpoint,
                                      Size size);

}  // namespace dapple
