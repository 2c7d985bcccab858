#pragma once

#include "dapple/upscaler.h"
#include "gpu/frame_graph.h"

namespace dapple::gpu {

struct UpscalerBuffers {
    Buffer<vec4> color;
    Buffer<float> inverse_depth;
    Buffer<vec2> motion;
    Buffer<float> reactive;
    Buffer<float> exposure;
};

bool is_device_upscaler(const Upscaler& upscaler);

/// Adds the commands of a DeviceUpscaler, and returns what they fill. Of `facts`, the lists are not read.
Buffer<vec4> record_upscaler(FrameGraph& graph, const Upscaler& upscaler, const UpscalerInputs& facts,
                             const UpscalerBuffers& inputs);

}  // namespace dapple::gpu
