#include "gpu/canvas.h"

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "gpu/memory.h"

namespace dapple::gpu {
namespace {

constexpr VkImageSubresourceRange all_of_the_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};
constexpr VkImageSubresourceLayers only_layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

VkBufferImageCopy region_of(const Range& range, Size size) {
    return {.bufferOffset = range.offset, .imageSubresource = only_layer, .imageExtent = {size.width, size.height, 1}};
}

int column_at(double share, Size size) {
    return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * size.width));
}

VkImageBlit blit_of(const CanvasStrip& strip, Size target) {
    const Size source = strip.canvas->size;
    return {.srcSubresource = only_layer,
            .srcOffsets = {{column_at(strip.left, source), 0, 0},
                           {column_at(strip.right, source), static_cast<int>(source.height), 1}},
            .dstSubresource = only_layer,
            .dstOffsets = {{column_at(strip.left, target), 0, 0},
                           {column_at(strip.right, target), static_cast<int>(target.height), 1}}};
}

}  // namespace

Canvas::Canvas(Vulkan& owner, Size pixels) : vulkan(&owner), size(pixels) {
    const std::uint32_t largest = owner.physical.capabilities.largest_image;
    if (size.area() == 0 || std::max(size.width, size.height) > largest) {
        fail("cannot show {}x{}: each side must be from 1 to {} pixels", size.width, size.height, largest);
    }
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = VK_FORMAT_R8G8B8A8_UNORM,
                                 .extent = {size.width, size.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    const VmaAllocationCreateInfo request{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    check(vmaCreateImage(owner.allocator, &info, &request, &image, &allocation, nullptr), "allocate an image");
}

Canvas::~Canvas() {
    vmaDestroyImage(vulkan->allocator, image, allocation);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   const VkImageSubresourceRange& range) {
    const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                       .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                       .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = image,
                                       .subresourceRange = range};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &dependency);
}

void copy_to_canvas(FrameGraph& graph, const Buffer<uint>& pixels, const std::shared_ptr<const Canvas>& canvas) {
    declare(*pixels.range, Access::read);
    graph.record("present", [canvas, source = pixels.range->block->buffer,
                             region = region_of(*pixels.range, canvas->size)](const Commands& commands) {
        change_layout(commands.buffer, canvas->image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdCopyBufferToImage(commands.buffer, source, canvas->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                               &region);
        change_layout(commands.buffer, canvas->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                      VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    });
}

void paint(VkCommandBuffer commands, std::span<const CanvasStrip> strips, VkImage target, Size size) {
    constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, writable);
    const VkClearColorValue black{.float32 = {0, 0, 0, 1}};
    vkCmdClearColorImage(commands, target, writable, &black, 1, &all_of_the_image);
    for (const CanvasStrip& strip : strips) {
        const VkImageBlit blit = blit_of(strip, size);
        if (blit.srcOffsets[0].x < blit.srcOffsets[1].x && blit.dstOffsets[0].x < blit.dstOffsets[1].x) {
            change_layout(commands, target, writable, writable);
            vkCmdBlitImage(commands, strip.canvas->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target, writable, 1,
                           &blit, strip.canvas->size == size ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
        }
    }
}

std::vector<std::array<std::uint8_t, 4>> paint_on_host(FrameGraph& graph, std::vector<CanvasStrip> strips, Size size) {
    const auto canvas = std::make_shared<const Canvas>(graph.device().vulkan(), size);
    const Buffer<uint> pixels = graph.transient<uint>(size.area());
    declare(*pixels.range, Access::write);
    graph.record("present", [canvas, strips = std::move(strips), target = pixels.range->block->buffer,
                             region = region_of(*pixels.range, size)](const Commands& commands) {
        paint(commands.buffer, strips, canvas->image, canvas->size);
        change_layout(commands.buffer, canvas->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                      VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(commands.buffer, canvas->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target, 1,
                               &region);
    });
    return graph.download<uint, std::array<std::uint8_t, 4>>(pixels);
}

}  // namespace dapple::gpu
