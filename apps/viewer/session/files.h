#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dapple::viewer {

/// In any case. The extensions are in lower case, with their dots.
bool ends_in(const std::filesystem::path& file, std::initializer_list<std::string_view> extensions);

/// A broken link counts.
bool is_taken(const std::filesystem::path& file);

/// NAME.EXTENSION, or else NAME-2.EXTENSION and so on.
std::filesystem::path free_name(const std::filesystem::path& name, std::string_view extension);

/// Empty if it cannot be read.
std::string text_in(const std::filesystem::path& file);

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace dapple::viewer
