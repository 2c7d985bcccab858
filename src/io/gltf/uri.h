#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace dapple::gltf {

inline bool is_data_uri(std::string_view uri) {
    return uri.starts_with("data:");
}

std::vector<std::uint8_t> decode_data_uri(std::string_view uri);

/// The local file that a URI names. Throws if there is none, or if the URI points into a network.
std::filesystem::path file_of_uri(std::string_view uri, const std::filesystem::path& folder);

}  // namespace dapple::gltf
