#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/log.h"
#include "base/system.h"
#include "dapple/vulkan.h"
#include "gpu/visible_devices.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {
namespace {

constexpr std::uint32_t image_limit = 16384;
constexpr std::uint32_t nvidia = 0x10DE;

DeviceType type_of(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return DeviceType::discrete_gpu;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
            return DeviceType::integrated_gpu;
        case VK_PHYSICAL_DEVICE_TYPE_CPU:
            return DeviceType::cpu;
        default:
            return DeviceType::other_gpu;
    }
}

/// The default first. NVIDIA offers ray queries only where there are ray-tracing cores, and emulates ray pipelines
/// elsewhere; other makers offer either only with such cores.
std::vector<TracerKind> tracers_of(const Capabilities& can) {
    std::vector<TracerKind> tracers;
    if (can.host_memory) {
        tracers.push_back(TracerKind::embree);
    }
    if (can.ray_queries) {
        tracers.push_back(TracerKind::query);
    }
    if (can.ray_pipelines) {
        tracers.push_back(TracerKind::pipeline);
    }
    tracers.insert(can.ray_tracing_cores ? tracers.end() : tracers.begin() + (can.host_memory ? 1 : 0),
                   TracerKind::compute);
    return tracers;
}

/// Those that the device offers, or else those that an application has turned on.
std::vector<std::string> extensions_of(VkPhysicalDevice handle, const VkDeviceCreateInfo* enabled) {
    if (enabled != nullptr) {
        return {enabled->ppEnabledExtensionNames, enabled->ppEnabledExtensionNames + enabled->enabledExtensionCount};
    }
    std::vector<std::string> names;
    for (const auto& entry : enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handle, nullptr)) {
        names.emplace_back(entry.extensionName);
    }
    return names;
}

void read_features(PhysicalDevice& device, const VkDeviceCreateInfo* enabled) {
    const std::vector<std::string> extensions = extensions_of(device.handle, enabled);
    const auto has = [&](std::string_view name) { return std::ranges::contains(extensions, name); };
    FeatureChain features(has(VK_KHR_RAY_QUERY_EXTENSION_NAME), has(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME),
                          has(VK_EXT_MESH_SHADER_EXTENSION_NAME));
    if (enabled != nullptr) {
        features.read(*enabled);
    } else {
        vkGetPhysicalDeviceFeatures2(device.handle, &features.core);
    }
    if (has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) {
        VkPhysicalDevicePCIBusInfoPropertiesEXT bus{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &bus};
        vkGetPhysicalDeviceProperties2(device.handle, &all);
        device.pci_address = {bus.pciDomain, bus.pciBus};
    }
    for (const auto& [name, present] : features.required()) {
        if (*present == VK_FALSE) {
            device.info.missing = fmt::format("it lacks the Vulkan feature {}", name);
        }
    }
    device.has_swapchains = has(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    Capabilities& can = device.capabilities;
    can.host_memory = device.info.type == DeviceType::cpu;
    can.ray_queries = features.queries.rayQuery != VK_FALSE;
    can.ray_pipelines = features.pipelines.rayTracingPipeline != VK_FALSE &&
                        features.pipelines.rayTracingPipelineTraceRaysIndirect != VK_FALSE;
    can.ray_tracing_cores =
        !can.host_memory && (can.ray_queries || (can.ray_pipelines && device.properties.vendorID != nvidia));
    can.block_compression = features.core.features.textureCompressionBC != VK_FALSE;
    can.rasteriser = features.core.features.fragmentStoresAndAtomics != VK_FALSE &&
                     features.core.features.shaderInt64 != VK_FALSE &&
                     features.v12.shaderBufferInt64Atomics != VK_FALSE && features.v13.dynamicRendering != VK_FALSE;
    can.mesh_shaders = features.meshes.meshShader != VK_FALSE;
}

void read_limits(PhysicalDevice& device) {
    VkPhysicalDeviceVulkan12Properties v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                           .pNext = &v12};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(device.handle, &all);
    device.info.driver = fmt::format("{} {}", v12.driverName, v12.driverInfo);
    for (std::size_t index = 0; index < VK_UUID_SIZE; ++index) {
        const bool starts_group = index >= 4 && index <= 10 && index % 2 == 0;
        device.info.uuid += fmt::format("{}{:02x}", starts_group ? "-" : "", v11.deviceUUID[index]);
    }
    device.capabilities.largest_image = device.properties.limits.maxImageDimension2D;
    device.capabilities.most_images = std::min(image_limit, v12.maxPerStageDescriptorUpdateAfterBindSampledImages);
    device.capabilities.largest_buffer = v11.maxMemoryAllocationSize;
    constexpr VkSubgroupFeatureFlags operations =
        VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    if ((v11.subgroupSupportedOperations & operations) != operations) {
        device.info.missing = "it lacks subgroup ballots, votes or arithmetic";
    }
}

PhysicalDevice examine(VkPhysicalDevice handle, const VkDeviceCreateInfo* enabled = nullptr) {
    PhysicalDevice device{.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &device.properties);
    device.info.name = device.properties.deviceName;
    device.info.type = type_of(device.properties.deviceType);
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
            device.info.memory_bytes = std::max(device.info.memory_bytes, heap.size);
        }
    }
    if (device.properties.apiVersion < VK_API_VERSION_1_3) {
        device.info.missing = "its driver is older than Vulkan 1.3";
        return device;
    }
    read_features(device, enabled);
    read_limits(device);
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, handle);
    const auto family = std::ranges::find_if(families, [](const VkQueueFamilyProperties& entry) {
        return (entry.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 && entry.timestampValidBits > 0;
    });
    device.queue_family = static_cast<std::uint32_t>(family - families.begin());
    for (std::uint32_t index = device.queue_family + 1; index < families.size() && !device.second_family; ++index) {
        const VkQueueFlags kinds = families[index].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
        if (kinds == VK_QUEUE_COMPUTE_BIT && families[index].timestampValidBits > 0) {
            device.second_family = index;
        }
    }
    if (family == families.end()) {
        device.info.missing = "it has no compute queue with timestamps";
    } else if ((family->queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
        device.has_swapchains = false;
        device.capabilities.rasteriser = false;
    }
    if (device.info.missing.empty()) {
        device.info.tracers = tracers_of(device.capabilities);
    }
    return device;
}

/// Vulkan ignores the variable by which Slurm and others share out a machine's GPUs.
void mark_assigned(std::span<PhysicalDevice> devices) {
    const std::optional<std::string> list = environment_variable("CUDA_VISIBLE_DEVICES");
    if (!list) {
        return;
    }
    std::vector<PhysicalDevice*> cards;
    for (PhysicalDevice& device : devices) {
        if (device.properties.vendorID == nvidia) {
            cards.push_back(&device);
        }
    }
    std::ranges::stable_sort(cards, {}, &PhysicalDevice::pci_address);
    std::vector<std::string> uuids(cards.size());
    std::ranges::transform(cards, uuids.begin(), [](const PhysicalDevice* card) { return card->info.uuid; });
    const std::vector<bool> named = named_devices(*list, uuids);
    for (std::size_t index = 0; index < cards.size(); ++index) {
        cards[index]->info.assigned = named[index];
    }
}

}  // namespace

void FeatureChain::read(const VkDeviceCreateInfo& info) {
    if (info.pEnabledFeatures != nullptr) {
        core.features = *info.pEnabledFeatures;
    }
    for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr; link = link->pNext) {
        const auto take = [&]<typename Features>(Features& own) {
            if (link->sType == own.sType) {
                own = *reinterpret_cast<const Features*>(link);
            }
        };
        std::apply([&](auto&... all) { (take(all), ...); },
                   std::tie(core, v12, v13, structures, queries, pipelines, meshes));
    }
}

FeatureChain::FeatureChain(bool with_queries, bool with_pipelines, bool with_meshes) {
    const auto link = [&](auto& features) { features.pNext = std::exchange(core.pNext, &features); };
    link(v12);
    link(v13);
    if (with_queries || with_pipelines) {
        link(structures);
    }
    if (with_queries) {
        link(queries);
    }
    if (with_pipelines) {
        link(pipelines);
    }
    if (with_meshes) {
        link(meshes);
    }
}

std::vector<std::pair<std::string_view, VkBool32*>> FeatureChain::required() {
    return {{"samplerAnisotropy", &core.features.samplerAnisotropy},
            {"shaderSampledImageArrayDynamicIndexing", &core.features.shaderSampledImageArrayDynamicIndexing},
            {"bufferDeviceAddress", &v12.bufferDeviceAddress},
            {"scalarBlockLayout", &v12.scalarBlockLayout},
            {"timelineSemaphore", &v12.timelineSemaphore},
            {"runtimeDescriptorArray", &v12.runtimeDescriptorArray},
            {"descriptorBindingPartiallyBound", &v12.descriptorBindingPartiallyBound},
            {"descriptorBindingUpdateUnusedWhilePending", &v12.descriptorBindingUpdateUnusedWhilePending},
            {"descriptorBindingSampledImageUpdateAfterBind", &v12.descriptorBindingSampledImageUpdateAfterBind},
            {"shaderSampledImageArrayNonUniformIndexing", &v12.shaderSampledImageArrayNonUniformIndexing},
            {"synchronization2", &v13.synchronization2},
            {"shaderIntegerDotProduct", &v13.shaderIntegerDotProduct},
            {"maintenance4", &v13.maintenance4}};
}

std::vector<PhysicalDevice> physical_devices(const Instance& instance) {
    std::vector<PhysicalDevice> devices;
    for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle())) {
        devices.push_back(examine(handle));
    }
    // Best first. Of two lavapipes, ours and the system's, the newer wins.
    std::ranges::stable_sort(devices, {}, [](const PhysicalDevice& device) {
        const std::uint32_t age = device.info.type == DeviceType::cpu ? ~device.properties.driverVersion : 0;
        return std::tuple(!device.info.missing.empty(), device.info.type, age);
    });
    mark_assigned(devices);
    return devices;
}

PhysicalDevice application_device(const ApplicationDevice& application) {
    if (application.instance == VK_NULL_HANDLE || application.physical_device == VK_NULL_HANDLE ||
        application.device == VK_NULL_HANDLE || application.queue == VK_NULL_HANDLE ||
        application.create_info == nullptr) {
        fail("the application's device needs its instance, physical device, device, create info and queue");
    }
    PhysicalDevice device = examine(application.physical_device, application.create_info);
    if (!device.info.missing.empty()) {
        fail("cannot use the application's device: {}; require_features() turns on what is needed",
             device.info.missing);
    }
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.handle);
    device.queue_family = application.queue_family;
    const auto family =
        device.queue_family < families.size() ? families[device.queue_family] : VkQueueFamilyProperties{};
    if ((family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0 || family.timestampValidBits == 0) {
        fail("cannot use the application's queue: family {} lacks compute or timestamps", device.queue_family);
    }
    if ((family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
        device.capabilities.rasteriser = device.capabilities.mesh_shaders = false;
    }
    return device;
}

PhysicalDevice choose_device(const Instance& instance, std::string_view choice) {
    const std::vector<PhysicalDevice> devices = physical_devices(instance);
    auto chosen = devices.begin();
    if (choice == "gpu" || choice == "cpu") {
        chosen = std::ranges::find_if(
            devices, [&](const auto& device) { return (device.info.type == DeviceType::cpu) == (choice == "cpu"); });
    } else if (choice != "auto") {
        std::size_t index = 0;
        const auto [end, problem] = std::from_chars(choice.data(), choice.data() + choice.size(), index);
        if (problem != std::errc() || end != choice.data() + choice.size() || index >= devices.size()) {
            fail("there is no device '{}': choose auto, gpu, cpu, or an index that `dapple devices` lists", choice);
        }
        chosen += static_cast<std::ptrdiff_t>(index);
    }
    if (chosen == devices.end()) {
        fail("{}", choice == "gpu"
                       ? "no GPU was found: install its Vulkan driver (in an NVIDIA container, add `graphics` "
                         "to NVIDIA_DRIVER_CAPABILITIES), or use --device cpu"
                       : "no Vulkan device was found: install Mesa's lavapipe to render on the CPU");
    }
    // A variable that names no GPU at all is meant to keep CUDA off them, and not to send a renderer to the CPU.
    if (choice == "auto" || choice == "gpu") {
        const auto assigned = std::ranges::find_if(chosen, devices.end(), [&](const PhysicalDevice& device) {
            return device.info.assigned && device.info.missing.empty() && device.properties.vendorID == nvidia;
        });
        chosen = !chosen->info.assigned && assigned != devices.end() ? assigned : chosen;
    }
    if (!chosen->info.missing.empty()) {
        fail("cannot use {}: {}", chosen->info.name, chosen->info.missing);
    }
    return *chosen;
}

}  // namespace dapple::gpu

void dapple::require_features(VkPhysicalDeviceFeatures& core, VkPhysicalDeviceVulkan12Features& vulkan12,
                              VkPhysicalDeviceVulkan13Features& vulkan13) {
    gpu::FeatureChain features(false, false, false);
    features.core.features = core;
    features.v12 = vulkan12;
    features.v13 = vulkan13;
    for (const auto& [name, wanted] : features.required()) {
        *wanted = VK_TRUE;
    }
    core = features.core.features;
    vulkan12 = features.v12;
    vulkan13 = features.v13;
}
