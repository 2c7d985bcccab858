#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/system.h"
#include "dapple/vulkan.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {
namespace {

std::string_view describe(VkResult result) {
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            return "out of host memory";
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            return "out of device memory; try a smaller --size or --preset low-memory";
        case VK_ERROR_DEVICE_LOST:
            return "the device was lost";
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            return "no Vulkan driver was found; install your GPU's driver, or Mesa's lavapipe for the CPU";
        case VK_ERROR_SURFACE_LOST_KHR:
            return "the window was lost";
        case VK_ERROR_EXTENSION_NOT_PRESENT:
            return "the driver lacks an extension that it needs";
        case VK_ERROR_LAYER_NOT_PRESENT:
            return "the validation layer is not installed";
        default:
            return "the driver refused";
    }
}

/// Our lavapipe and validation layer are installed with the loader, which does not look for them there.
std::filesystem::path loader_folder() {
    return module_path(reinterpret_cast<const void*>(&vkCreateInstance)).parent_path();
}

/// In a wheel or an installed library it is beside this code, and the process may have taken another loader first.
std::optional<std::filesystem::path> find_lavapipe() {
    const std::filesystem::path own_folder = module_path(reinterpret_cast<const void*>(&loader_folder)).parent_path();
    for (const std::filesystem::path& folder : {loader_folder(), own_folder, own_folder / "dapple"}) {
        if (std::error_code absent; std::filesystem::exists(folder / "libvulkan_lvp.so", absent)) {
            return folder / "libvulkan_lvp.so";
        }
    }
    return std::nullopt;
}

/// The loader unloads the drivers with the last instance, and NVIDIA's cannot be loaded more than about 30 times in
/// one process. So one instance is never destroyed.
void keep_drivers_loaded(const VkApplicationInfo& application) {
    [[maybe_unused]] static const auto* const keeper = [&] {
        const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
        VkInstance instance = VK_NULL_HANDLE;
        vkCreateInstance(&info, nullptr, &instance);  // It fails where the system has no driver, and none needs keeping
        return instance;
    }();
}

}  // namespace

void check(VkResult result, std::string_view action) {
    if (result < 0) {
        fail("cannot {}: {} (Vulkan error {})", action, describe(result), static_cast<int>(result));
    }
}

Instance::Instance(const DeviceOptions& options) {
    if (options.application) {
        instance = options.application->instance;
        is_owned = false;
        return;
    }
    const bool validation = options.validation;
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Dapple", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    std::vector<const char*> extensions(options.window_extensions.size());
    std::ranges::transform(options.window_extensions, extensions.begin(),
                           [](const std::string& name) { return name.c_str(); });

    VkDirectDriverLoadingInfoLUNARG driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG};
    const VkDirectDriverLoadingListLUNARG drivers{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                                  .mode = VK_DIRECT_DRIVER_LOADING_MODE_INCLUSIVE_LUNARG,
                                                  .driverCount = 1,
                                                  .pDrivers = &driver};
    if (const auto lavapipe = find_lavapipe()) {
        driver.pfnGetInstanceProcAddr =
            reinterpret_cast<PFN_vkGetInstanceProcAddrLUNARG>(library_function(*lavapipe, "vk_icdGetInstanceProcAddr"));
        extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
        info.pNext = &drivers;
    }

    const char* const layer = "VK_LAYER_KHRONOS_validation";
    if (validation) {
        if (!environment_variable("VK_ADD_LAYER_PATH")) {
            const auto layers = loader_folder().parent_path() / "share" / "vulkan" / "explicit_layer.d";
            set_environment_variable("VK_ADD_LAYER_PATH", layers.string());
        }
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateInstance(&info, nullptr, &instance), "start Vulkan");
    keep_drivers_loaded(application);

    if (validation) {
        const VkDebugUtilsMessengerCreateInfoEXT listener{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = receive,
            .pUserData = this};
        reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listener, nullptr, &messenger);
    }
}

Instance::~Instance() {
    if (messenger != VK_NULL_HANDLE) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, nullptr);
    }
    if (is_owned) {
        vkDestroyInstance(instance, nullptr);
    }
    if (!reports.empty()) {
        log(Severity::warning, reports);
    }
}

void Instance::throw_reports() {
    const std::scoped_lock lock(mutex);
    if (!reports.empty()) {
        throw Error(std::exchange(reports, {}));
    }
}

VkBool32 Instance::receive(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                           VkDebugUtilsMessageTypeFlagsEXT /*types*/, const VkDebugUtilsMessengerCallbackDataEXT* data,
                           void* self) {
    auto& owner = *static_cast<Instance*>(self);
    const std::scoped_lock lock(owner.mutex);
    owner.reports += fmt::format("Vulkan validation: {}\n", data->pMessage);
    return VK_FALSE;
}

}  // namespace dapple::gpu
