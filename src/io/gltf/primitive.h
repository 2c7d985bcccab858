#pragma once

#include "dapple/scene.h"
#include "io/gltf/document.h"

namespace dapple::gltf {

/// The n of the TEXCOORD_n that goes into each of a primitive's two UV slots.
using UvSets = std::array<std::uint64_t, 2>;

struct Geometry {
    Primitive triangles;  ///< Without indices if there are none
    std::uint64_t points = 0;
    std::uint64_t lines = 0;
};

Geometry read_geometry(const Document& document, const Json& primitive, const UvSets& uv_sets);

}  // namespace dapple::gltf
