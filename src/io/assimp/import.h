#pragma once

#include "dapple/scene.h"
#include "io/bytes.h"

namespace dapple {

inline constexpr auto assimp_extensions = std::to_array<std::string_view>({".obj", ".fbx", ".dae", ".ply", ".stl"});

/// Reads the bytes of a file with one of those extensions into metres with +Y up; what it refers to is looked for
/// beside `file`. No animation is playing yet, and the scene has not been validated.
Scene read_with_assimp(Bytes bytes, const std::filesystem::path& file);

}  // namespace dapple
