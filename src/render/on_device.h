#pragma once

#include "dapple/renderer.h"
#include "gpu/frame_graph.h"

namespace dapple {

/// A picture as Renderer::display() has it, for passes to read.
struct Renderer::OnDevice {
    FrameGraph& graph;
    Size size;
    Buffer<uint> pixels;  ///< Empty if there is no such picture
};

}  // namespace dapple
