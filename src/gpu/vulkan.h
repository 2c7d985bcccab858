#pragma once

#include <vma/vk_mem_alloc.h>
#include <vulkan/vulkan_core.h>

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/device.h"

// The raw handles. Only gpu/ includes this.
namespace dapple::gpu {

/// Throws unless the call succeeded. `action` completes "cannot ...".
void check(VkResult result, std::string_view action);

/// Calls one of Vulkan's count-then-fill functions.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

/// The loader with the system's drivers and our lavapipe, and the validation layer if it was asked for.
class Instance {
public:
    explicit Instance(const DeviceOptions& options);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    [[nodiscard]] VkInstance handle() const { return instance; }

    /// Throws what the validation layer has reported since the last call, if anything.
    void throw_reports();

private:
    static VKAPI_ATTR VkBool32 VKAPI_CALL receive(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                  VkDebugUtilsMessageTypeFlagsEXT types,
                                                  const VkDebugUtilsMessengerCallbackDataEXT* data, void* self);

    VkInstance instance = VK_NULL_HANDLE;
    bool is_owned = true;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    std::mutex mutex;
    std::string reports;
};

/// The feature structs that Dapple asks about, linked in a chain.
struct FeatureChain {
    FeatureChain(bool with_queries, bool with_pipelines, bool with_meshes);
    FeatureChain(const FeatureChain&) = delete;
    FeatureChain& operator=(const FeatureChain&) = delete;
    ~FeatureChain() = default;

    /// The features without which nothing runs, by name.
    std::vector<std::pair<std::string_view, VkBool32*>> required();

    /// Takes the values of the same structs in an application's chain.
    void read(const VkDeviceCreateInfo& info);

    VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
    VkPhysicalDeviceRayQueryFeaturesKHR queries{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
    VkPhysicalDeviceMeshShaderFeaturesEXT meshes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
};

struct PhysicalDevice {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    std::uint32_t queue_family = 0;
    std::optional<std::uint32_t> second_family;           ///< For compute alone, which runs beside the first
    std::pair<std::uint32_t, std::uint32_t> pci_address;  ///< Domain and bus
    bool has_swapchains = false;                          ///< And a queue that can draw into them
    DeviceInfo info;
    Capabilities capabilities;
};

std::vector<PhysicalDevice> physical_devices(const Instance& instance);

/// By DeviceOptions::device. Throws with the remedy if there is no such device or it cannot be used.
PhysicalDevice choose_device(const Instance& instance, std::string_view choice);

/// With only the capabilities that the application has turned on. Throws if they are not enough.
PhysicalDevice application_device(const ApplicationDevice& application);

struct Vulkan {
    explicit Vulkan(const DeviceOptions& options);
    Vulkan(const Vulkan&) = delete;
    Vulkan& operator=(const Vulkan&) = delete;
    ~Vulkan();

    template <typename Function>
    Function load(const char* name) const {
        return reinterpret_cast<Function>(vkGetDeviceProcAddr(device, name));
    }

    /// A buffer or image that both queues may use.
    template <typename Info>
    Info shared(Info info) const {
        if (families.size() > 1) {
            info.sharingMode = VK_SHARING_MODE_CONCURRENT;
            info.queueFamilyIndexCount = static_cast<std::uint32_t>(families.size());
            info.pQueueFamilyIndices = families.data();
        }
        return info;
    }

    Instance instance;
    PhysicalDevice physical;
    bool shows_windows;
    bool owns_device;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkQueue second_queue = VK_NULL_HANDLE;  ///< If there is one
    std::vector<std::uint32_t> families;    ///< Of those two
    VmaAllocator allocator = nullptr;

private:
    void open_device();
};

/// What a pass that records its own commands is given.
struct Commands {
    /// Binds the images and the pass's parameters.
    void bind(VkPipelineBindPoint point) const {
        // Apart, since lavapipe copies every set of a call that has a dynamic offset, and the images' is a megabyte.
        vkCmdBindDescriptorSets(buffer, point, layout, 0, 1, &sets[0], 0, nullptr);
        vkCmdBindDescriptorSets(buffer, point, layout, 1, 1, &sets[1], 1, &parameter_offset);
    }

    VkCommandBuffer buffer = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    std::array<VkDescriptorSet, 2> sets{};
    std::uint32_t parameter_offset = 0;
};

}  // namespace dapple::gpu
