#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "dapple/device.h"

namespace dapple::gpu {

struct Vulkan;

struct Capabilities {
    bool ray_queries = false;
    bool ray_pipelines = false;
    bool ray_tracing_cores = false;
    bool host_memory = false;  ///< The CPU device: the host reads and writes every buffer in place
    bool block_compression = false;
    bool rasteriser = false;  ///< A graphics queue, and 64-bit atomics in fragment shaders
    bool mesh_shaders = false;
    std::uint32_t largest_image = 0;  ///< Texels a side
    std::uint32_t most_images = 0;
    std::uint64_t largest_buffer = 0;
};

std::vector<DeviceInfo> list_devices();

class Device {
public:
    explicit Device(const DeviceOptions& options);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] const DeviceInfo& info() const;
    [[nodiscard]] const Capabilities& capabilities() const;
    [[nodiscard]] std::uint64_t allocated_bytes() const;

    /// For gpu/ alone, which can include its definition.
    [[nodiscard]] Vulkan& vulkan() const { return *handles; }

private:
    std::unique_ptr<Vulkan> handles;
};

}  // namespace dapple::gpu
