#pragma once

#include <vulkan/vulkan_core.h>

#include "dapple/upscaler.h"

namespace dapple {

/// Floats, without gaps, top row first. Usable as a storage buffer and for transfers.
struct BufferRange {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
};

/// UpscalerInputs as they lie on the device. Barriers before and after the commands are the renderer's business.
struct UpscalerPass {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Size input;
    Size output;
    BufferRange color;          ///< Four floats a pixel
    BufferRange inverse_depth;  ///< One
    BufferRange motion;         ///< Two
    BufferRange reactive;       ///< One
    BufferRange exposure;       ///< One in all
    BufferRange result;         ///< To be filled with four floats for each pixel of the output
    Float2 jitter{};
    bool cut = false;
};

/// For Frame::upscaler, on an application's own device: records its work into the frame, so nothing is copied to the
/// host or waited for. It is called once, during Renderer::render().
struct DeviceUpscaler {
    std::function<void(const UpscalerPass&)> record;

    /// Throws: this is only what makes it an Upscaler.
    RadianceImage operator()(const UpscalerInputs& inputs) const;
};

}  // namespace dapple
