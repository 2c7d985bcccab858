#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace dapple {

enum class TracerKind { automatic, compute, query, pipeline, embree };
enum class DeviceType { discrete_gpu, integrated_gpu, other_gpu, cpu };

struct DeviceInfo {
    std::string name;
    std::string driver;
    DeviceType type = DeviceType::cpu;
    std::uint64_t memory_bytes = 0;
    std::vector<TracerKind> tracers;  ///< Those that run on it, the default first
    std::string missing;              ///< Why Dapple cannot use it; empty if it can
    std::string uuid;                 ///< As nvidia-smi writes it, without the "GPU-"
    bool assigned = true;             ///< False for a GPU that CUDA_VISIBLE_DEVICES leaves out
};

std::vector<DeviceInfo> list_devices();

struct ApplicationDevice;

struct DeviceOptions {
    std::string device = "auto";  ///< auto, gpu, cpu, or an index into list_devices()
    bool validation = false;      ///< Load Vulkan's validation layer. What it reports is thrown as an Error
    /// For a Window: the Vulkan instance extensions that the window system asks for.
    std::vector<std::string> window_extensions;
    /// The application's own device, from dapple/vulkan.h. The members above then do not count.
    std::shared_ptr<const ApplicationDevice> application;
};

}  // namespace dapple
