#include <fmt/ranges.h>

#include <algorithm>

#include "commands.h"
#include "dapple/error.h"
#include "names.h"

namespace dapple::cli {
namespace {

std::string_view describe(DeviceType type) {
    switch (type) {
        case DeviceType::discrete_gpu:
            return "discrete GPU";
        case DeviceType::integrated_gpu:
            return "integrated GPU";
        case DeviceType::other_gpu:
            return "GPU";
        case DeviceType::cpu:
            return "CPU";
    }
    std::unreachable();
}

}  // namespace

void run(const DevicesCommand& /*command*/) {
    const std::vector<DeviceInfo> devices = list_devices();
    if (devices.empty()) {
        throw Error("no Vulkan device was found; install a GPU's Vulkan driver, or Mesa's lavapipe for the CPU");
    }
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const DeviceInfo& device = devices[index];
        fmt::print("{}  {}\n   {}, {:.0f} MiB, {}\n", index, device.name, describe(device.type),
                   mebibytes(device.memory_bytes), device.driver);
        if (!device.assigned) {
            fmt::print("   left out by CUDA_VISIBLE_DEVICES\n");
        }
        if (device.missing.empty()) {
            std::vector<std::string> tracers(device.tracers.size());
            std::ranges::transform(device.tracers, tracers.begin(), name_of);
            fmt::print("   tracers, the default first: {}\n", fmt::join(tracers, ", "));
        } else {
            fmt::print("   cannot be used: {}\n", device.missing);
        }
    }
}

}  // namespace dapple::cli
