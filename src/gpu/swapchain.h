#pragma once

#include <functional>

#include "gpu/canvas.h"

namespace dapple::gpu {

/// A window's surface and its images. It submits to the frame graph's queue, behind the passes started so far.
class Swapchain {
public:
    static constexpr std::uint32_t frames_in_flight = 2;

    /// Takes over the surface, even if it throws.
    Swapchain(Vulkan& owner, VkSurfaceKHR window_surface);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    [[nodiscard]] VkFormat format() const { return surface_format.format; }

    /// Returns false if the window has another size by now, or none.
    bool present(Size size, std::vector<CanvasStrip> strips, const std::function<void(VkCommandBuffer)>& overlay);

private:
    struct Target {
        VkImage image = VK_NULL_HANDLE;
        VkImageView view = VK_NULL_HANDLE;
        VkSemaphore drawn = VK_NULL_HANDLE;  ///< One for each image: only acquiring it again shows that it is free
    };
    struct Submission {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        VkSemaphore acquired = VK_NULL_HANDLE;
        VkFence finished = VK_NULL_HANDLE;
        std::vector<CanvasStrip> strips;
    };

    void create_submissions();
    bool create_images(Size size);
    void destroy_targets();
    void destroy();
    void record(const Submission& submission, const Target& target,
                const std::function<void(VkCommandBuffer)>& overlay) const;
    void submit(const Submission& submission, const Target& target) const;

    Vulkan* vulkan;
    VkSurfaceKHR surface;
    VkSurfaceFormatKHR surface_format{};
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    Size extent;  ///< Empty while the images do not suit the window
    std::vector<Target> targets;
    VkCommandPool pool = VK_NULL_HANDLE;
    std::array<Submission, frames_in_flight> submissions;
    std::uint64_t submitted = 0;
};

}  // namespace dapple::gpu
