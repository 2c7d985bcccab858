#include "gpu/application_images.h"

#include "base/log.h"
#include "gpu/canvas.h"
#include "gpu/memory.h"

namespace dapple::gpu {
namespace {

/// A wait holds back all that is submitted after it, and a signal follows all that was submitted before it. So a
/// submission without commands orders the graph's own.
void submit_semaphore(const Vulkan& vulkan, VkSemaphore timeline, std::uint64_t value, bool signals) {
    const VkSemaphoreSubmitInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                          .semaphore = timeline,
                                          .value = value,
                                          .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = signals ? 0U : 1U,
                             .pWaitSemaphoreInfos = &semaphore,
                             .signalSemaphoreInfoCount = signals ? 1U : 0U,
                             .pSignalSemaphoreInfos = &semaphore};
    check(vkQueueSubmit2(vulkan.queue, 1, &info, VK_NULL_HANDLE), "order work by the application's semaphore");
}

void add_copy(FrameGraph& graph, const ImageCopy& copy, Size size) {
    const VkImageAspectFlags aspect =
        copy.target.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkBufferImageCopy region{.bufferOffset = copy.pixels->offset,
                                   .imageSubresource = {aspect, 0, 0, 1},
                                   .imageExtent = {size.width, size.height, 1}};
    declare(*copy.pixels, Access::read);
    graph.record("copy out",
                 [source = copy.pixels->block->buffer, target = copy.target, region](const Commands& commands) {
                     constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
                     const VkImageSubresourceRange first_level{region.imageSubresource.aspectMask, 0, 1, 0, 1};
                     change_layout(commands.buffer, target.image, VK_IMAGE_LAYOUT_UNDEFINED, writable, first_level);
                     vkCmdCopyBufferToImage(commands.buffer, source, target.image, writable, 1, &region);
                     change_layout(commands.buffer, target.image, writable, target.final_layout, first_level);
                 });
}

}  // namespace

void copy_to_application(FrameGraph& graph, std::span<const ImageCopy> copies, const TargetImages& order) {
    const Vulkan& vulkan = graph.device().vulkan();
    if (vulkan.owns_device) {
        fail("copying to images needs a renderer that was opened with DeviceOptions::application");
    }
    if (order.timeline == VK_NULL_HANDLE || order.signal_value <= order.wait_value) {
        fail("copying to images needs a timeline semaphore, and a value to signal that is above the one to wait for");
    }
    graph.submit();
    submit_semaphore(vulkan, order.timeline, order.wait_value, false);
    for (const ImageCopy& copy : copies) {
        add_copy(graph, copy, order.size);
    }
    graph.submit();
    submit_semaphore(vulkan, order.timeline, order.signal_value, true);
}

}  // namespace dapple::gpu
