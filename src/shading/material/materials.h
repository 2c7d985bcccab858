#pragma once

#include "dapple/scene.h"
#include "geometry/textures.h"
#include "shading/material/material_table.h"

namespace dapple {

/// A scene's materials and their textures on the device, for shaders that include shading/material/material.glsl.
class Materials {
public:
    /// `earlier` is of the same scene and budget, before some edits. Its textures are shared if they still serve, and
    /// its features are kept, so that a slider that passes zero needs no new pipelines.
    Materials(FrameGraph& graph, const Scene& scene, std::uint64_t texture_budget_bytes,
              const Materials* earlier = nullptr);

    void replace_image(FrameGraph& graph, Index index, const Image& image) const {
        textures->replace(graph, index, image);
    }

    uint features = 0;  ///< Of the materials that some mesh uses

private:
    friend MaterialTable read(const Materials& materials);

    std::vector<TextureUse> uses;
    std::shared_ptr<const Textures> textures;
    Buffer<MaterialRecord> records;
};

MaterialTable read(const Materials& materials);

/// The words that store_bsdf() writes for each surface.
uint packed_bsdf_words(uint features);

}  // namespace dapple
