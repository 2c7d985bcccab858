#pragma once

#include <filesystem>
#include <string_view>

#include "dapple/scene.h"

// The TOML scene file, as docs/scene-files.md describes it. The scene is valid and has the tangents that it needs.
namespace dapple {

Scene load_scene_file(const std::filesystem::path& file, const LoadOptions& options);

/// `file` is not read: messages name it, and other files are found from its folder.
Scene read_scene_file(std::string_view text, const std::filesystem::path& file, const LoadOptions& options);

}  // namespace dapple
