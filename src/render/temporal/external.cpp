#include "render/temporal/external.h"

#include <algorithm>

#include "base/log.h"
#include "gpu/upscaler_pass.h"
#include "render/spatial/spatial.h"
#include "render/temporal/passes.h"
#include "render_shaders.h"

namespace dapple {

Picture upscale_externally(const Context& frame, const Frame& request, const GBuffer& gbuffer,
                           const Buffer<uvec2>& color, const Buffer<float>& exposure) {
    FrameGraph& graph = frame.graph;
    const Picture samples = sampled_picture(frame, gbuffer, color);
    const std::size_t area = samples.size.area();
    const Buffer<float> inverse_depth = graph.transient<float>(area);
    const Buffer<vec2> motion = graph.transient<vec2>(area);
    const Buffer<float> reactive = graph.transient<float>(area);
    graph.compute("upscaler", shaders::temporal_export, Threads{area},
                  TemporalExport{read(color), read(gbuffer.guides), read(gbuffer.motions), write(inverse_depth),
                                 write(motion), write(reactive), static_cast<uint>(area)});

    if (graph.is_rehearsing()) {
        return {request.size, graph.transient<vec4>(request.size.area())};
    }
    UpscalerInputs inputs{.color = {samples.size},
                          .jitter = {frame.view.jitter.x, frame.view.jitter.y},
                          .output = request.size,
                          .cut = !gbuffer.previous_guides};
    const Buffer<float> factor = exposure ? exposure : graph.filled<float>(1, std::bit_cast<uint>(1.0F));
    if (gpu::is_device_upscaler(request.upscaler)) {
        return {request.size,
                gpu::record_upscaler(graph, request.upscaler, inputs,
                                     {samples.pixels, inverse_depth, motion, reactive, {factor.range, 1}})};
    }
    inputs.color.pixels = graph.download<vec4, Float4>(samples.pixels);
    inputs.inverse_depth = graph.download(inverse_depth);
    inputs.motion = graph.download<vec2, Float2>(motion);
    inputs.reactive = graph.download(reactive);
    inputs.exposure = graph.download(factor).front();
    const RadianceImage result = request.upscaler(inputs);
    if (result.size != request.size || result.pixels.size() != request.size.area()) {
        fail("the upscaler returned {} pixels as {}x{}, and the output is {}x{}", result.pixels.size(),
             result.size.width, result.size.height, request.size.width, request.size.height);
    }
    const Buffer<Float4> pixels = graph.upload(result.pixels);
    return {result.size, {pixels.range, pixels.count}};
}

}  // namespace dapple
