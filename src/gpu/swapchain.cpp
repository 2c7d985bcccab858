#include "gpu/swapchain.h"

#include <algorithm>

#include "base/log.h"

namespace dapple::gpu {
namespace {

VkSemaphore create_semaphore(VkDevice device) {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = VK_NULL_HANDLE;
    check(vkCreateSemaphore(device, &info, nullptr, &semaphore), "create a semaphore");
    return semaphore;
}

/// Pictures are sRGB already, so the format must not encode them again.
VkSurfaceFormatKHR choose_format(const PhysicalDevice& device, VkSurfaceKHR surface) {
    VkBool32 presents = VK_FALSE;
    check(vkGetPhysicalDeviceSurfaceSupportKHR(device.handle, device.queue_family, surface, &presents),
          "examine the window");
    if (presents != VK_FALSE) {
        for (const VkSurfaceFormatKHR& format :
             enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.handle, surface)) {
            if (format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
                (format.format == VK_FORMAT_B8G8R8A8_UNORM || format.format == VK_FORMAT_R8G8B8A8_UNORM)) {
                return format;
            }
        }
    }
    fail("{} cannot show a window on this display: choose another --device, or use `dapple render`", device.info.name);
}

}  // namespace

Swapchain::Swapchain(Vulkan& owner, VkSurfaceKHR window_surface) : vulkan(&owner), surface(window_surface) {
    try {
        surface_format = choose_format(owner.physical, surface);
        create_submissions();
    } catch (...) {
        destroy();
        throw;
    }
}

Swapchain::~Swapchain() {
    destroy();
}

void Swapchain::create_submissions() {
    const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                            .queueFamilyIndex = vulkan->physical.queue_family};
    check(vkCreateCommandPool(vulkan->device, &pool_info, nullptr, &pool), "create a command pool");
    for (Submission& submission : submissions) {
        const VkCommandBufferAllocateInfo buffer{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(vulkan->device, &buffer, &submission.commands), "create a command buffer");
        const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT};
        check(vkCreateFence(vulkan->device, &fence, nullptr, &submission.finished), "create a fence");
        submission.acquired = create_semaphore(vulkan->device);
    }
}

void Swapchain::destroy_targets() {
    vkQueueWaitIdle(vulkan->queue);
    for (const Target& target : std::exchange(targets, {})) {
        vkDestroyImageView(vulkan->device, target.view, nullptr);
        vkDestroySemaphore(vulkan->device, target.drawn, nullptr);
    }
    vkDestroySwapchainKHR(vulkan->device, std::exchange(swapchain, VK_NULL_HANDLE), nullptr);
    extent = {};
}

void Swapchain::destroy() {
    destroy_targets();
    for (const Submission& submission : submissions) {
        vkDestroySemaphore(vulkan->device, submission.acquired, nullptr);
        vkDestroyFence(vulkan->device, submission.finished, nullptr);
    }
    vkDestroyCommandPool(vulkan->device, pool, nullptr);
    vkDestroySurfaceKHR(vulkan->instance.handle(), surface, nullptr);
}

bool Swapchain::create_images(Size size) {
    destroy_targets();
    VkSurfaceCapabilitiesKHR can;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vulkan->physical.handle, surface, &can), "examine the window");
    if (size.width < can.minImageExtent.width || size.height < can.minImageExtent.height ||
        size.width > can.maxImageExtent.width || size.height > can.maxImageExtent.height || size.area() == 0) {
        return false;
    }
    const std::uint32_t most_images = can.maxImageCount == 0 ? UINT32_MAX : can.maxImageCount;
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = std::clamp(frames_in_flight + 1, can.minImageCount, most_images),
        .imageFormat = surface_format.format,
        .imageColorSpace = surface_format.colorSpace,
        .imageExtent = {size.width, size.height},
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit, which is OPAQUE wherever that is offered.
        .compositeAlpha =
            static_cast<VkCompositeAlphaFlagBitsKHR>(can.supportedCompositeAlpha & -can.supportedCompositeAlpha),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE};
    check(vkCreateSwapchainKHR(vulkan->device, &info, nullptr, &swapchain), "create the window's images");
    for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, vulkan->device, swapchain)) {
        Target& target = targets.emplace_back(image, VK_NULL_HANDLE, create_semaphore(vulkan->device));
        const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = image,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = surface_format.format,
                                         .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        check(vkCreateImageView(vulkan->device, &view, nullptr, &target.view), "create the window's images");
    }
    extent = size;
    return true;
}

void Swapchain::record(const Submission& submission, const Target& target,
                       const std::function<void(VkCommandBuffer)>& overlay) const {
    VkCommandBuffer commands = submission.commands;
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &begin), "record commands");
    paint(commands, submission.strips, target.image, extent);

    constexpr VkImageLayout drawable = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    change_layout(commands, target.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, drawable);
    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = target.view,
                                          .imageLayout = drawable,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                          .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = {{0, 0}, {extent.width, extent.height}},
                                    .layerCount = 1,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &color};
    vkCmdBeginRendering(commands, &rendering);
    overlay(commands);
    vkCmdEndRendering(commands);
    change_layout(commands, target.image, drawable, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    check(vkEndCommandBuffer(commands), "record commands");
}

void Swapchain::submit(const Submission& submission, const Target& target) const {
    const auto at = [](VkSemaphore semaphore) {
        return VkSemaphoreSubmitInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                     .semaphore = semaphore,
                                     .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    };
    const VkSemaphoreSubmitInfo wait = at(submission.acquired);
    const VkSemaphoreSubmitInfo signal = at(target.drawn);
    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = submission.commands};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = 1,
                             .pWaitSemaphoreInfos = &wait,
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = 1,
                             .pSignalSemaphoreInfos = &signal};
    check(vkResetFences(vulkan->device, 1, &submission.finished), "reset a fence");
    check(vkQueueSubmit2(vulkan->queue, 1, &info, submission.finished), "draw the window");
}

bool Swapchain::present(Size size, std::vector<CanvasStrip> strips,
                        const std::function<void(VkCommandBuffer)>& overlay) {
    if ((extent != size || extent.area() == 0) && !create_images(size)) {
        return false;
    }
    Submission& submission = submissions[submitted % frames_in_flight];
    check(vkWaitForFences(vulkan->device, 1, &submission.finished, VK_TRUE, UINT64_MAX), "finish work on the device");
    std::uint32_t index = 0;
    VkResult result =
        vkAcquireNextImageKHR(vulkan->device, swapchain, UINT64_MAX, submission.acquired, VK_NULL_HANDLE, &index);
    if (result >= VK_SUCCESS) {
        const Target& target = targets[index];
        submission.strips = std::move(strips);
        record(submission, target, overlay);
        submit(submission, target);
        ++submitted;
        const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                    .waitSemaphoreCount = 1,
                                    .pWaitSemaphores = &target.drawn,
                                    .swapchainCount = 1,
                                    .pSwapchains = &swapchain,
                                    .pImageIndices = &index};
        result = vkQueuePresentKHR(vulkan->queue, &info);
    }
    vulkan->instance.throw_reports();
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        extent = {};
        return false;
    }
    check(result, "show the window");
    return true;
}

}  // namespace dapple::gpu
