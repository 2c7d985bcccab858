#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Replaces a valid primitive's tangents with MikkTSpace's for one UV set, splitting vertices where they must differ.
void generate_tangents(Primitive& primitive, std::uint32_t uv_set);

/// Generates tangents where a material has a normal map or anisotropy and the primitive brings none.
/// The scene must be valid.
void add_missing_tangents(Scene& scene);

}  // namespace dapple
