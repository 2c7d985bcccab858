#include "gpu/upscaler_pass.h"

#include "base/log.h"
#include "dapple/device_upscaler.h"
#include "gpu/memory.h"

namespace dapple {

RadianceImage DeviceUpscaler::operator()(const UpscalerInputs& /*inputs*/) const {
    fail("a DeviceUpscaler must be Frame::upscaler itself, and not be called by another function");
}

namespace gpu {
namespace {

template <typename T>
BufferRange declared(const Buffer<T>& buffer, Access access = Access::read) {
    declare(*buffer.range, access);
    return {buffer.range->block->buffer, buffer.range->offset, buffer.count * sizeof(T)};
}

}  // namespace

bool is_device_upscaler(const Upscaler& upscaler) {
    return upscaler.target<DeviceUpscaler>() != nullptr;
}

Buffer<vec4> record_upscaler(FrameGraph& graph, const Upscaler& upscaler, const UpscalerInputs& facts,
                             const UpscalerBuffers& inputs) {
    Buffer<vec4> result = graph.transient<vec4>(facts.output.area());
    const UpscalerPass pass{.input = facts.color.size,
                            .output = facts.output,
                            .color = declared(inputs.color),
                            .inverse_depth = declared(inputs.inverse_depth),
                            .motion = declared(inputs.motion),
                            .reactive = declared(inputs.reactive),
                            .exposure = declared(inputs.exposure),
                            .result = declared(result, Access::write),
                            .jitter = facts.jitter,
                            .cut = facts.cut};
    graph.record("upscaler", [pass, record = upscaler.target<DeviceUpscaler>()->record](const Commands& commands) {
        UpscalerPass now = pass;
        now.commands = commands.buffer;
        record(now);
    });
    return result;
}

}  // namespace gpu
}  // namespace dapple
