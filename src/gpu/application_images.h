#pragma once

#include "dapple/vulkan.h"
#include "gpu/frame_graph.h"

namespace dapple::gpu {

struct ImageCopy {
    std::shared_ptr<const Range> pixels;
    TargetImage target;
};

/// Submits the passes so far, and then the copies, between the wait and the signal that `order` asks for.
void copy_to_application(FrameGraph& graph, std::span<const ImageCopy> copies, const TargetImages& order);

}  // namespace dapple::gpu
