#pragma once

#include <cstdint>
#include <filesystem>

namespace dapple::cli {

bool has_frame_number(const std::filesystem::path& pattern);

/// Each run of # in the file's name becomes the number, padded with zeros. Folders keep their names.
std::filesystem::path numbered(const std::filesystem::path& pattern, std::int64_t frame_number);

/// Throws now if the file could not be written later, so that no rendering is wasted. It changes nothing.
void check_writable(const std::filesystem::path& file);

}  // namespace dapple::cli
