#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <span>

#include "dapple/renderer.h"

// The one public header that needs Vulkan's. It knows no window system: its user makes the surface.
namespace dapple {

/// What an overlay, such as Dear ImGui's Vulkan back end, needs in order to draw into a window.
struct WindowDevice {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    VkQueue queue = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;  ///< Of the colour attachment, which holds sRGB values as they are
    std::uint32_t frames_in_flight = 0;
};

/// A kept picture, stretched over the window and shown between two shares of its width.
struct WindowStrip {
    PictureKind picture = PictureKind::frame;
    double left = 0;
    double right = 1;
};

/// Shows a renderer's pictures through a swapchain on the renderer's own device. The renderer needs
/// DeviceOptions::window_extensions, must outlive the window, and is used from the same thread.
class Window {
public:
    /// Takes over the surface that the function makes.
    Window(Renderer& source, const std::function<VkSurfaceKHR(VkInstance)>& make_surface);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] WindowDevice device() const;

    /// Copies the renderer's latest picture of this kind on the device, to be shown any number of times.
    /// Returns false, and keeps the one before, if the renderer has none.
    bool keep(PictureKind kind);

    /// Shows the strips, and then lets `overlay` draw, within dynamic rendering. `size` is the window's, in pixels.
    /// Returns false if the window is changing its size and showed nothing.
    bool present(Size size, std::span<const WindowStrip> strips, const std::function<void(VkCommandBuffer)>& overlay);

    /// What present() would show under the overlay.
    DisplayImage capture(Size size, std::span<const WindowStrip> strips);

private:
    struct State;
    std::unique_ptr<State> state;
};

}  // namespace dapple
