#pragma once

#include "dapple/settings.h"
#include "geometry/stock.h"
#include "world/hull.h"
#include "world/placement.h"
#include "world/terrain/tiles.h"
#include "world/tiers.h"

namespace dapple {

/// A landscape's species with their simpler forms, as a crowd's stock, and the way from things and tiles to plots.
class Catalogue {
public:
    /// The scene must outlive the stock.
    Catalogue(const Scene& scene, const Settings& settings);

    /// Whether it can serve for the scene's landscape as that is now.
    [[nodiscard]] bool suits(const Scene& scene, const Settings& settings) const;

    /// Null if there are none.
    [[nodiscard]] std::shared_ptr<Plot> plot_of(std::span<const land::Thing> things, const dvec3& origin,
                                                float wind) const;
    [[nodiscard]] static std::shared_ptr<const Plot> plot_of(land::TileVertices vertices,
                                                             const std::array<int, 4>& seams);

    std::shared_ptr<const Stock> stock;
    std::vector<land::Tier> tiers;
    uint sector_pages = 0;  ///< Of the stock's; the rest are for tiles

private:
    /// What holds a variant in every form and pose. Rays under a crown then need not enter the tree to miss its trunk.
    struct Hulls {
        land::Hull body;
        std::optional<land::Hull> stem;
    };

    [[nodiscard]] uint pages_for(const Landscape& landscape, const Settings& settings, uint parts, double room) const;

    std::shared_ptr<const Landscape> made_for;
    const Mesh* meshes;  ///< The scene's, which the stock points into
    int budget;
    std::vector<std::string> deformations;  ///< Of the scene's materials
    std::vector<uint> first_kinds;          ///< For each species
    std::vector<float> ranges;
    std::vector<Hulls> hulls;  ///< For each kind
};

}  // namespace dapple
