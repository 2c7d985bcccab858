#pragma once

#include "render/picture.h"

namespace dapple {

/// The picture through a shutter that is open for this share of the time between frames, half before it and half after.
Buffer<vec4> motion_blur(FrameGraph& graph, const Picture& picture, float open_share);

/// For a frame in which nothing moves yet.
void prepare_motion_blur(FrameGraph& graph);

}  // namespace dapple
