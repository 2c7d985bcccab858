#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Matching the names that people and their tools write to the things that they mean.
namespace dapple {

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);

/// The file that a model in `folder` refers to, read as Windows would: backslashes separate, and case does not matter.
std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder, std::string_view reference);

/// The same for formats that keep the path on the author's machine: failing that, a file of the same name beside
/// `model` or in a folder where exporters put images.
std::optional<std::filesystem::path> find_moved_file(const std::filesystem::path& model, std::string_view reference);

/// The position of the one that a user asked for by name or by index. Throws, listing the names, if there is none.
std::size_t choose(std::string_view kind, const std::string& wanted, const std::vector<std::string>& names);

}  // namespace dapple
