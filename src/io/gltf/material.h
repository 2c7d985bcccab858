#pragma once

#include "io/gltf/primitive.h"

namespace dapple::gltf {

struct MappedMaterial {
    Material material;
    UvSets uv_sets{0, 1};
};

/// Textures refer to the images that they add to `images`. Factors out of range are clamped.
MappedMaterial read_material(const Document& document, const Json& json, Selection& images);

}  // namespace dapple::gltf
