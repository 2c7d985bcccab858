#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace dapple {

/// Throws with the file's name and the system's reason.
std::vector<std::uint8_t> read_file(const std::filesystem::path& file);

/// Writes beside the file and renames, so that it appears whole and an earlier one survives a failure.
void write_file(const std::filesystem::path& file, std::span<const std::uint8_t> bytes);

}  // namespace dapple
