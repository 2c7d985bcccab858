#pragma once

#include "render/picture.h"
#include "render/pixel_grid.h"

namespace dapple {

/// The wide part of another frame's glow.
struct GlowHistory {
    Buffer<vec4> pixels;
    Size size;
    float frames_ago = 1;
};

/// Scattered light, at half the picture's size. It replaces `share` of the picture, so no light is added.
struct Glow {
    Buffer<vec4> pixels;
    float share = 0;
    GlowHistory history;
};

/// Scatters `share` of all light, equally into each of five octaves of distance up to `radius` picture heights. There
/// is no threshold for a light to cross. If the picture has motion, the widest three are averaged with the history.
Glow bloom(FrameGraph& graph, const Picture& picture, const PixelGrid& grid, float share, float radius,
           const GlowHistory& history = {});

}  // namespace dapple
