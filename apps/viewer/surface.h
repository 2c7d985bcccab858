#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <vector>

struct SDL_Window;

// SDL's own functions for this ask Vulkan's loader what its drivers offer, and so miss the lavapipe that Dapple brings.
namespace dapple::viewer {

std::vector<std::string> surface_extensions(SDL_Window* window);
VkSurfaceKHR create_surface(SDL_Window* window, VkInstance instance);

}  // namespace dapple::viewer
