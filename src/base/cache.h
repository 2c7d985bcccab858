#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// Named entries in the cache folder. A missing, damaged or unwritable entry costs time and nothing else.
namespace dapple {

std::optional<std::vector<std::uint8_t>> read_cache(std::string_view name);
void write_cache(std::string_view name, std::vector<std::uint8_t> bytes);

}  // namespace dapple
