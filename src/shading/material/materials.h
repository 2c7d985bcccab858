#pragma once

#include "dapple/scene.h"
#include "dapple/settings.h"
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

    struct Occasion {
        double time = 0;
        dvec3 origin{0};  ///< Of the device's world
        dvec3 camera{0};
    };

    /// Moves the waves and the ruined regions. Returns whether any surface may look different.
    bool follow(FrameGraph& graph, const Scene& scene, const Occasion& occasion, const Settings& settings);

    uint features = 0;                ///< Of the materials that some mesh uses
    std::vector<Index> ruined_nodes;  ///< Those whose instances have been given their ruined look

private:
    friend MaterialTable read(const Materials& materials);
    bool place_regions(FrameGraph& graph, std::vector<RuinedRegion> wanted);

    std::vector<TextureUse> uses;
    std::shared_ptr<const Textures> textures;
    Buffer<MaterialRecord> records;
    bool has_waves = false;
    MaterialTable live{};  ///< But for its addresses
    std::vector<RuinedRegion> placed_regions;
    Buffer<RuinedRegion> regions;
};

MaterialTable read(const Materials& materials);

/// The words that store_bsdf() writes for each surface.
uint packed_bsdf_words(uint features);

}  // namespace dapple
