#pragma once

#include <vulkan/vulkan_core.h>

#include "dapple/renderer.h"

// Rendering on an application's own Vulkan device, into its own images.
namespace dapple {

/// Turns on the features without which nothing runs, and leaves the others as they are.
void require_features(VkPhysicalDeviceFeatures& core, VkPhysicalDeviceVulkan12Features& vulkan12,
                      VkPhysicalDeviceVulkan13Features& vulkan13);

/// For DeviceOptions::application. The handles stay the application's, and must outlive the renderer.
struct ApplicationDevice {
    VkInstance instance = VK_NULL_HANDLE;  ///< Made for Vulkan 1.3 or later
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;

    /// What the device was made from, with its features in the structs that require_features() takes. Dapple uses ray
    /// queries and other options only if they are on there. It is read only while the renderer is being constructed.
    const VkDeviceCreateInfo* create_info = nullptr;

    /// For compute, with timestamps. No other thread may use it during a call to the renderer; nor any other queue of
    /// the device while the renderer is being destroyed or a call to it fails.
    std::uint32_t queue_family = 0;
    VkQueue queue = VK_NULL_HANDLE;
};

/// A 2D image with TRANSFER_DST usage. Its first level and layer are overwritten, whatever layout they were in.
struct TargetImage {
    VkImage image = VK_NULL_HANDLE;  ///< May be null
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkImageLayout final_layout = VK_IMAGE_LAYOUT_GENERAL;
};

struct TargetImages {
    Size size;  ///< Of both images, and of the frame

    /// R8G8B8A8_UNORM or _SRGB takes the displayed picture; R16G16B16A16_SFLOAT or R32G32B32A32_SFLOAT takes radiance.
    TargetImage color;

    /// R32_SFLOAT takes Outputs::depth. D32_SFLOAT takes `near` over that, for a reversed depth test with no far plane,
    /// and needs a queue that can draw.
    TargetImage depth;
    float near = 0;

    /// The copy starts when the semaphore has reached the first value, and then sets it to the second. Submit what
    /// signals the first before you call: the queue stands still until then.
    VkSemaphore timeline = VK_NULL_HANDLE;
    std::uint64_t wait_value = 0;
    std::uint64_t signal_value = 0;
};

}  // namespace dapple
