#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Reads a model in any format that is supported. The scene is valid, and has the tangents that its materials need.
Scene load_model(const std::filesystem::path& file, const LoadOptions& options);

}  // namespace dapple
