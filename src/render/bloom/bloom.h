#pragma once

#include "gpu/frame_graph.h"
#include "render/pixel_grid.h"

namespace dapple {

/// Scattered light, at half the picture's size. It replaces `share` of the picture, so no light is added.
struct Glow {
    Buffer<vec4> pixels;
    float share = 0;
};

/// Scatters `share` of all light, equally into each of five octaves of distance up to `radius` picture heights.
/// There is no threshold: the glow is linear in the picture, and so flickers no more than the picture does.
Glow bloom(FrameGraph& graph, const Buffer<vec4>& picture, const PixelGrid& grid, float share, float radius);

}  // namespace dapple
