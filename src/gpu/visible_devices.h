#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dapple::gpu {

/// For each GPU, whether a value of CUDA_VISIBLE_DEVICES names it: by its place among `uuids`, which are in the order
/// of the PCI bus as nvidia-smi's are, or by the start of its UUID. As in CUDA, the first bad entry ends the list.
std::vector<bool> named_devices(std::string_view list, std::span<const std::string> uuids);

}  // namespace dapple::gpu
