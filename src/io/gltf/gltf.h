#pragma once

#include "dapple/scene.h"
#include "io/bytes.h"

namespace dapple {

/// Reads the bytes of a .gltf or .glb file; what it refers to is looked for beside `file`.
/// No animation is playing yet, and the scene has not been validated.
Scene read_gltf(Bytes bytes, const std::filesystem::path& file, const LoadOptions& options);

}  // namespace dapple
