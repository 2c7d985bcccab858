#pragma once

#include "dapple/scene.h"
#include "geometry/textures.h"
#include "shading/material/material_table.h"

namespace dapple {

/// A scene's materials and their textures on the device, for shaders that include shading/material/material.glsl.
class Materials {
public:
    Materials(FrameGraph& graph, const Scene& scene, std::uint64_t texture_budget_bytes);

    uint features = 0;  ///< Of the materials that some mesh uses

private:
    friend MaterialTable read(const Materials& materials);

    Materials(FrameGraph& graph, const Scene& scene, const std::vector<Material>& materials,
              std::uint64_t texture_budget_bytes);

    Textures textures;
    Buffer<MaterialRecord> records;
};

MaterialTable read(const Materials& materials);

/// The words that store_bsdf() writes for each surface.
uint packed_bsdf_words(uint features);

}  // namespace dapple
