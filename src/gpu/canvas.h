#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "gpu/frame_graph.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {

/// An RGBA8 image for the blitter, which stretches pictures and reorders their channels without a shader.
/// Between passes its layout is TRANSFER_SRC_OPTIMAL.
struct Canvas {
    Canvas(Vulkan& owner, Size pixels);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    Vulkan* vulkan;
    Size size;
    VkImage image = VK_NULL_HANDLE;
    VmaAllocation allocation = nullptr;
};

/// A canvas, stretched over a target and shown between two shares of its width.
struct CanvasStrip {
    std::shared_ptr<const Canvas> canvas;
    double left = 0;
    double right = 1;
};

/// Adds a pass that overwrites the canvas.
void copy_to_canvas(FrameGraph& graph, const Buffer<uint>& pixels, const std::shared_ptr<const Canvas>& canvas);

/// Waits for all earlier commands.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   const VkImageSubresourceRange& range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                                           1});

/// Overwrites the whole target, with black where no strip is, and leaves it in TRANSFER_DST_OPTIMAL.
void paint(VkCommandBuffer commands, std::span<const CanvasStrip> strips, VkImage target, Size size);

std::vector<std::array<std::uint8_t, 4>> paint_on_host(FrameGraph& graph, std::vector<CanvasStrip> strips, Size size);

}  // namespace dapple::gpu
