#include "gpu/device.h"

#include "base/log.h"
#include "dapple/vulkan.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {

Vulkan::Vulkan(const DeviceOptions& options)
    : instance(options),
      physical(options.application ? application_device(*options.application)
                                   : choose_device(instance, options.device)),
      shows_windows(!options.application && !options.window_extensions.empty()),
      owns_device(!options.application) {
    if (owns_device) {
        open_device();
    } else {
        device = options.application->device;
        queue = options.application->queue;
    }
    const VmaAllocatorCreateInfo allocator_info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                                .physicalDevice = physical.handle,
                                                .device = device,
                                                .instance = instance.handle(),
                                                .vulkanApiVersion = VK_API_VERSION_1_3};
    check(vmaCreateAllocator(&allocator_info, &allocator), "create the memory allocator");
}

void Vulkan::open_device() {
    const Capabilities& can = physical.capabilities;
    FeatureChain features(can.ray_queries, can.ray_pipelines, can.mesh_shaders);
    for (const auto& [name, wanted] : features.required()) {
        *wanted = VK_TRUE;
    }
    features.core.features.textureCompressionBC = can.block_compression ? VK_TRUE : VK_FALSE;
    features.structures.accelerationStructure = VK_TRUE;
    features.queries.rayQuery = VK_TRUE;
    features.pipelines.rayTracingPipeline = VK_TRUE;
    features.pipelines.rayTracingPipelineTraceRaysIndirect = VK_TRUE;
    features.meshes.meshShader = VK_TRUE;
    features.v13.dynamicRendering = VK_TRUE;
    if (can.rasteriser) {
        features.core.features.fragmentStoresAndAtomics = VK_TRUE;
        features.core.features.shaderInt64 = VK_TRUE;
        features.v12.shaderBufferInt64Atomics = VK_TRUE;
    }

    std::vector<const char*> extensions;
    if (can.ray_queries || can.ray_pipelines) {
        extensions = {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};
    }
    if (can.ray_queries) {
        extensions.push_back(VK_KHR_RAY_QUERY_EXTENSION_NAME);
    }
    if (can.ray_pipelines) {
        extensions.push_back(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME);
    }
    if (can.mesh_shaders) {
        extensions.push_back(VK_EXT_MESH_SHADER_EXTENSION_NAME);
    }
    if (shows_windows) {
        if (!physical.has_swapchains) {
            fail("{} cannot show a window: choose another --device, or use `dapple render`", physical.info.name);
        }
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }

    const float priority = 1;
    families = {physical.queue_family};
    if (physical.second_family) {
        families.push_back(*physical.second_family);
    }
    std::vector<VkDeviceQueueCreateInfo> queues;
    queues.reserve(families.size());
    for (const std::uint32_t family : families) {
        queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                          .queueFamilyIndex = family,
                          .queueCount = 1,
                          .pQueuePriorities = &priority});
    }
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.core,
                                  .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                                  .pQueueCreateInfos = queues.data(),
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(physical.handle, &info, nullptr, &device), "open the device");
    vkGetDeviceQueue(device, physical.queue_family, 0, &queue);
    if (physical.second_family) {
        vkGetDeviceQueue(device, *physical.second_family, 0, &second_queue);
    }
}

Vulkan::~Vulkan() {
    vmaDestroyAllocator(allocator);
    if (owns_device) {
        vkDestroyDevice(device, nullptr);
    }
}

std::vector<DeviceInfo> list_devices() {
    const Instance instance(DeviceOptions{});
    std::vector<DeviceInfo> infos;
    for (const PhysicalDevice& device : physical_devices(instance)) {
        infos.push_back(device.info);
    }
    return infos;
}

Device::Device(const DeviceOptions& options) : handles(std::make_unique<Vulkan>(options)) {}

Device::~Device() = default;

const DeviceInfo& Device::info() const {
    return handles->physical.info;
}

const Capabilities& Device::capabilities() const {
    return handles->physical.capabilities;
}

std::uint64_t Device::allocated_bytes() const {
    std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> heaps{};
    vmaGetHeapBudgets(handles->allocator, heaps.data());
    std::uint64_t bytes = 0;
    for (const VmaBudget& heap : heaps) {
        bytes += heap.statistics.allocationBytes;
    }
    return bytes;
}

}  // namespace dapple::gpu
