#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Returns the primitive's material with its textures and vertex colours
/// averaged over its surface, and takes from the primitive what that no longer
/// needs. Block-compressed textures stay, and so does the one that gives
/// coverage.
Material average_material(const Scene& scene, Primitive& primitive);

}  // namespace dapple
