#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

// Named entries with a checksum, in a folder. One that is missing or damaged reads as nothing.
namespace dapple {

std::optional<std::vector<std::uint8_t>> read_entry(const std::filesystem::path& folder, std::string_view name);

/// Makes the folder if need be. Throws if it cannot write.
void write_entry(const std::filesystem::path& folder, std::string_view name, std::vector<std::uint8_t> bytes);

/// The entries' files, whose stems are their names. Nothing else in the folder is listed.
std::vector<std::filesystem::path> list_entries(const std::filesystem::path& folder);

/// In the cache folder, where an entry that cannot be read or written costs time and nothing else.
std::optional<std::vector<std::uint8_t>> read_cache(std::string_view name);
void write_cache(std::string_view name, std::vector<std::uint8_t> bytes);

/// Removes the entries that were used longest ago until the rest fit.
void trim_cache(std::uint64_t most_bytes = std::uint64_t{4} << 30U);

}  // namespace dapple
