#pragma once

#include "dapple/material.h"
#include "geometry/crowd_table.h"
#include "gpu/frame_graph.h"

namespace dapple {

inline bool operator==(const Stirring& one, const Stirring& other) {
    using Words = std::array<uint, sizeof(Stirring) / sizeof(uint)>;
    return std::bit_cast<Words>(one) == std::bit_cast<Words>(other);
}

inline std::span<const Push> pushes_of(const Stirring& stirring) {
    return std::span(stirring.pushes).first(stirring.push_count);
}

/// Compiles the material's deformation, unless the same text has been before. Throws with the compiler's messages.
const gpu::Shader& deformation_shader(const Material& material);

/// Sets `touch`, `toucher`, `time` and `step` for a mesh with these bounds.
void set_touch(CustomDeform& pass, const Stirring& stirring, const mat4x3& world_from_mesh, const Bounds& bounds);

}  // namespace dapple
