#include "base/log.h"
#include "dapple/vulkan.h"
#include "gpu/application_images.h"
#include "render/outputs/passes.h"
#include "render/outputs/surface_data.h"
#include "render/renderer_state.h"
#include "render_shaders.h"

namespace dapple {
namespace {

std::shared_ptr<const gpu::Range> color_in_format(FrameGraph& graph, const FinishedPicture& picture, VkFormat format) {
    const Buffer<vec4>& radiance = picture.linear.pixels;
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT) {
        return radiance.range;
    }
    if (format == VK_FORMAT_R16G16B16A16_SFLOAT) {
        const Buffer<uvec2> halves = graph.transient<uvec2>(radiance.count);
        graph.compute(
            "outputs.convert", shaders::outputs_convert, Threads{halves.count},
            OutputsConvert{
                .radiance = read(radiance), .halves = write(halves), .pixels = static_cast<uint>(halves.count)});
        return halves.range;
    }
    if (format != VK_FORMAT_R8G8B8A8_UNORM && format != VK_FORMAT_R8G8B8A8_SRGB) {
        fail("the colour image must be R8G8B8A8_UNORM, R8G8B8A8_SRGB, R16G16B16A16_SFLOAT or R32G32B32A32_SFLOAT");
    }
    if (!picture.developed) {
        fail("the last frame has no displayed picture, since it was rendered with radiance_only");
    }
    return picture.developed.range;
}

std::shared_ptr<const gpu::Range> depth_in_format(FrameGraph& graph, const DeviceScene& world, const Frame& frame,
                                                  const TargetImages& target) {
    const bool is_reversed = target.depth.format == VK_FORMAT_D32_SFLOAT;
    if (is_reversed ? !(target.near > 0) : target.depth.format != VK_FORMAT_R32_SFLOAT) {
        fail("the depth image must be R32_SFLOAT, or D32_SFLOAT with a `near` above 0");
    }
    const Buffer<float> depth = surface_data(graph, world, frame, frame, {.depth = true}).depth;
    if (!is_reversed) {
        return depth.range;
    }
    const Buffer<float> reversed = graph.transient<float>(depth.count);
    graph.compute("outputs.convert", shaders::outputs_convert, Threads{depth.count},
                  OutputsConvert{.depth = read(depth),
                                 .reversed_depth = write(reversed),
                                 .pixels = static_cast<uint>(depth.count),
                                 .near = target.near});
    return reversed.range;
}

}  // namespace

void Renderer::copy_to(const TargetImages& target) {
    const Drawing& drawing = state->drawing;
    if (!drawing.last || !drawing.frame.linear.pixels) {
        fail("nothing has been rendered yet");
    }
    const Frame& frame = drawing.last->frame;
    if (target.size != frame.size) {
        fail("the images are {}x{}, but the frame is {}x{}", target.size.width, target.size.height, frame.size.width,
             frame.size.height);
    }
    FrameGraph& graph = state->graph;
    const ScopeEnd plain = graph.without_features();
    std::vector<gpu::ImageCopy> copies;
    if (target.color.image != VK_NULL_HANDLE) {
        copies.push_back({color_in_format(graph, drawing.frame, target.color.format), target.color});
    }
    if (target.depth.image != VK_NULL_HANDLE) {
        copies.push_back({depth_in_format(graph, state->world(), frame, target), target.depth});
    }
    gpu::copy_to_application(graph, copies, target);
}

}  // namespace dapple
