#include "dapple/window.h"

#include <map>

#include "base/log.h"
#include "gpu/swapchain.h"
#include "render/on_device.h"

namespace dapple {

struct Window::State {
    State(Renderer& source, FrameGraph& its_graph, VkSurfaceKHR surface)
        : renderer(source), graph(its_graph), swapchain(graph.device().vulkan(), surface) {}

    [[nodiscard]] std::vector<gpu::CanvasStrip> kept_among(std::span<const WindowStrip> strips) const {
        std::vector<gpu::CanvasStrip> found;
        for (const WindowStrip& strip : strips) {
            if (const auto canvas = kept.find(strip.picture); canvas != kept.end()) {
                found.push_back({canvas->second, strip.left, strip.right});
            }
        }
        return found;
    }

    Renderer& renderer;
    FrameGraph& graph;
    std::map<PictureKind, std::shared_ptr<const gpu::Canvas>> kept;
    gpu::Swapchain swapchain;
};

Window::Window(Renderer& source, const std::function<VkSurfaceKHR(VkInstance)>& make_surface) {
    FrameGraph& graph = source.on_device(PictureKind::frame).graph;
    const gpu::Vulkan& vulkan = graph.device().vulkan();
    if (!vulkan.shows_windows) {
        fail("a window needs a renderer that was opened with DeviceOptions::window_extensions");
    }
    state = std::make_unique<State>(source, graph, make_surface(vulkan.instance.handle()));
}

Window::~Window() = default;

WindowDevice Window::device() const {
    const gpu::Vulkan& vulkan = state->graph.device().vulkan();
    return {.instance = vulkan.instance.handle(),
            .physical_device = vulkan.physical.handle,
            .device = vulkan.device,
            .queue_family = vulkan.physical.queue_family,
            .queue = vulkan.queue,
            .format = state->swapchain.format(),
            .frames_in_flight = gpu::Swapchain::frames_in_flight};
}

bool Window::keep(PictureKind kind) {
    const auto [graph, size, pixels] = state->renderer.on_device(kind);
    if (!pixels) {
        return false;
    }
    std::shared_ptr<const gpu::Canvas> canvas = state->kept.contains(kind) ? state->kept[kind] : nullptr;
    if (!canvas || canvas->size != size) {
        canvas = std::make_shared<const gpu::Canvas>(graph.device().vulkan(), size);
    }
    gpu::copy_to_canvas(graph, pixels, canvas);
    graph.submit();
    state->kept[kind] = canvas;
    return true;
}

bool Window::present(Size size, std::span<const WindowStrip> strips,
                     const std::function<void(VkCommandBuffer)>& overlay) {
    return state->swapchain.present(size, state->kept_among(strips), overlay);
}

DisplayImage Window::capture(Size size, std::span<const WindowStrip> strips) {
    return {size, gpu::paint_on_host(state->graph, state->kept_among(strips), size)};
}

}  // namespace dapple
