#include "surface.h"

#include <fmt/format.h>

#include "dapple/error.h"

// X11's macros take many common words, so these come last, and the last two need the first.
// clang-format off
#include <SDL_syswm.h>
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>
// clang-format on

namespace dapple::viewer {
namespace {

SDL_SysWMinfo handles_of(SDL_Window* window) {
    SDL_SysWMinfo handles{};
    SDL_VERSION(&handles.version);
    if (SDL_GetWindowWMInfo(window, &handles) == SDL_FALSE) {
        throw Error(fmt::format("cannot draw into the window: {}", SDL_GetError()));
    }
    return handles;
}

}  // namespace

std::vector<std::string> surface_extensions(SDL_Window* window) {
    return {VK_KHR_SURFACE_EXTENSION_NAME, handles_of(window).subsystem == SDL_SYSWM_X11
                                               ? VK_KHR_XLIB_SURFACE_EXTENSION_NAME
                                               : VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME};
}

VkSurfaceKHR create_surface(SDL_Window* window, VkInstance instance) {
    const SDL_SysWMinfo handles = handles_of(window);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkResult result = VK_SUCCESS;
    if (handles.subsystem == SDL_SYSWM_X11) {
        const VkXlibSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                              .dpy = handles.info.x11.display,
                                              .window = handles.info.x11.window};
        result = vkCreateXlibSurfaceKHR(instance, &info, nullptr, &surface);
    } else {
        const VkWaylandSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                                 .display = handles.info.wl.display,
                                                 .surface = handles.info.wl.surface};
        result = vkCreateWaylandSurfaceKHR(instance, &info, nullptr, &surface);
    }
    if (result != VK_SUCCESS) {
        throw Error(fmt::format("cannot draw into the window (Vulkan error {})", static_cast<int>(result)));
    }
    return surface;
}

}  // namespace dapple::viewer
