// An application that keeps its own Vulkan device. Dapple draws into its images, and one timeline semaphore passes them
// back and forth: Dapple sets the odd values, and the application the even ones. The host waits only to print.
//
// It turns on Vulkan's validation if that is installed, and fails on any report.
#include <dapple/build.h>
#include <dapple/vulkan.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace {

constexpr dapple::Size picture_size{64, 48};
constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
int reports = 0;

void check(VkResult result) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error("Vulkan error " + std::to_string(result));
    }
}

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    std::fprintf(stderr, "%s\n", data->pMessage);
    ++reports;
    return VK_FALSE;
}

/// What any engine has already.
struct Engine {
    Engine() {
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_3};
        const char* layer = "VK_LAYER_KHRONOS_validation";
        const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        VkInstanceCreateInfo info{
            VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 1, &layer, 1, &extension};
        if (vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS) {
            std::printf("Validation is on\n");
        } else {
            info.enabledLayerCount = 0;
            check(vkCreateInstance(&info, nullptr, &instance));
        }
        const VkDebugUtilsMessengerCreateInfoEXT listener{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = report};
        check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listener, nullptr, &messenger));
        std::uint32_t count = 1;
        vkEnumeratePhysicalDevices(instance, &count, &physical_device);
        if (count == 0) {
            throw std::runtime_error("there is no Vulkan device");
        }

        dapple::require_features(core.features, vulkan12, vulkan13);
        check(vkCreateDevice(physical_device, &device_info, nullptr, &device));
        vkGetDeviceQueue(device, 0, 0, &queue);

        const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
        const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
        check(vkCreateSemaphore(device, &semaphore, nullptr, &timeline));
        const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
        check(vkCreateCommandPool(device, &pool_info, nullptr, &pool));
    }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    ~Engine() {
        vkDeviceWaitIdle(device);
        for (VkImage image : images) {
            vkDestroyImage(device, image, nullptr);
        }
        vkDestroyBuffer(device, results, nullptr);
        for (VkDeviceMemory memory : memories) {
            vkFreeMemory(device, memory, nullptr);
        }
        vkDestroyCommandPool(device, pool, nullptr);
        vkDestroySemaphore(device, timeline, nullptr);
        vkDestroyDevice(device, nullptr);
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, nullptr);
        vkDestroyInstance(instance, nullptr);
    }

    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
        VkPhysicalDeviceMemoryProperties all;
        vkGetPhysicalDeviceMemoryProperties(physical_device, &all);
        std::uint32_t type = 0;
        while (type + 1 < all.memoryTypeCount &&
               ((needs.memoryTypeBits >> type & 1U) == 0 || (all.memoryTypes[type].propertyFlags & flags) != flags)) {
            ++type;
        }
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
        check(vkAllocateMemory(device, &info, nullptr, &memories.emplace_back()));
        return memories.back();
    }

    dapple::TargetImage make_image(VkFormat format) {
        const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {picture_size.width, picture_size.height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
        check(vkCreateImage(device, &info, nullptr, &images.emplace_back()));
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(device, images.back(), &needs);
        check(vkBindImageMemory(device, images.back(), allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
        return {images.back(), format, readable};
    }

    void* make_results(VkDeviceSize bytes) {
        const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes,
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        check(vkCreateBuffer(device, &info, nullptr, &results));
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(device, results, &needs);
        VkDeviceMemory memory =
            allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
        check(vkBindBufferMemory(device, results, memory, 0));
        void* mapped = nullptr;
        check(vkMapMemory(device, memory, 0, bytes, 0, &mapped));
        return mapped;
    }

    /// Stands for the engine's own passes: it reads the middle pixel of both images, once Dapple has signalled.
    void use(const dapple::TargetImages& target, VkDeviceSize color_offset, VkDeviceSize depth_offset) const {
        const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                     VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        VkCommandBuffer commands = VK_NULL_HANDLE;
        check(vkAllocateCommandBuffers(device, &allocation, &commands));
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        check(vkBeginCommandBuffer(commands, &begin));
        VkBufferImageCopy middle{color_offset,
                                 0,
                                 0,
                                 {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 {picture_size.width / 2, picture_size.height / 2, 0},
                                 {1, 1, 1}};
        vkCmdCopyImageToBuffer(commands, target.color.image, readable, results, 1, &middle);
        middle.bufferOffset = depth_offset;
        middle.imageSubresource.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
        vkCmdCopyImageToBuffer(commands, target.depth.image, readable, results, 1, &middle);
        const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                      VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                             nullptr, 0, nullptr);
        check(vkEndCommandBuffer(commands));

        const VkSemaphoreSubmitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, timeline,
                                         target.signal_value, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        VkSemaphoreSubmitInfo signal = wait;
        ++signal.value;
        const VkCommandBufferSubmitInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands};
        const VkSubmitInfo2 submission{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &wait, 1, &buffer, 1, &signal};
        check(vkQueueSubmit2(queue, 1, &submission, VK_NULL_HANDLE));
    }

    VkPhysicalDeviceVulkan13Features vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &vulkan13};
    VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &vulkan12};
    float priority = 1;
    VkDeviceQueueCreateInfo queue_info{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &core, 0, 1, &queue_info};

    VkInstance instance = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkSemaphore timeline = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    VkBuffer results = VK_NULL_HANDLE;
    std::vector<VkImage> images;
    std::vector<VkDeviceMemory> memories;
};

/// A wall of albedo 0.5 under a sky of radiance 1.
std::shared_ptr<dapple::Scene> wall() {
    const std::vector<float> corners{-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0};
    const std::vector<std::uint32_t> square{0, 1, 2, 0, 2, 3};
    auto scene = std::make_shared<dapple::Scene>();
    const dapple::Index grey =
        add_material(*scene, {.base_color = {0.5F, 0.5F, 0.5F, 1}, .metallic = 0, .specular = 0});
    add_instance(*scene, add_mesh(*scene, dapple::mesh_from_arrays(corners, square, grey)));
    scene->environment = dapple::Environment{.radiance = {1, 1, 1}};
    return scene;
}

bool run() {
    struct Middle {
        dapple::Float4 radiance;
        float depth;
        dapple::Float3 padding;
    };
    constexpr std::uint64_t frames = 3;
    Engine engine;
    const auto* middles = static_cast<const Middle*>(engine.make_results(frames * sizeof(Middle)));

    dapple::Renderer renderer(
        {.application = std::make_shared<dapple::ApplicationDevice>(dapple::ApplicationDevice{
             engine.instance, engine.physical_device, engine.device, &engine.device_info, 0, engine.queue})});
    const dapple::Settings settings;
    renderer.set_scene(wall(), settings);

    dapple::TargetImages target{.size = picture_size,
                                .color = engine.make_image(VK_FORMAT_R32G32B32A32_SFLOAT),
                                .depth = engine.make_image(VK_FORMAT_D32_SFLOAT),
                                .near = 0.1F,
                                .timeline = engine.timeline};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        renderer.render({picture_size, dapple::look_at({0, 0, 2 + static_cast<double>(frame)}, {0, 0, 0}, 0.7)},
                        settings);
        target.wait_value = 2 * frame;
        target.signal_value = 2 * frame + 1;
        renderer.copy_to(target);
        engine.use(target, frame * sizeof(Middle), frame * sizeof(Middle) + sizeof(dapple::Float4));
    }

    const std::uint64_t last = 2 * frames;
    const VkSemaphoreWaitInfo until{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &engine.timeline, &last};
    check(vkWaitSemaphores(engine.device, &until, UINT64_MAX));
    bool is_right = true;
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        const float metres = target.near / middles[frame].depth;
        std::printf("A radiance of %.3f at %.4f m\n", middles[frame].radiance[1], metres);
        is_right = is_right && std::abs(middles[frame].radiance[1] - 0.5F) < 0.025F &&
                   std::abs(metres - static_cast<float>(2 + frame)) < 1e-4F;
    }
    return is_right;
}

}  // namespace

int main() try { return run() && reports == 0 ? 0 : 1; } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
