#pragma once

#include <span>

#include "dapple/scene.h"

namespace dapple {

/// Reads a model in any format that is supported. The scene is valid, and has the tangents that its materials need.
Scene load_model(const std::filesystem::path& file, const LoadOptions& options);

/// The same for a file that has been read already. Its messages leave it to the caller to name the file.
Scene read_model(std::span<const std::uint8_t> bytes, const std::filesystem::path& file, const LoadOptions& options);

}  // namespace dapple
