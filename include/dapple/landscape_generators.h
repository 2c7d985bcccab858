#pragma once

#include <string_view>

#include "dapple/landscape.h"

// Makes terrain, plants, rocks and their materials from a few numbers. The same recipe always gives the same result.
namespace dapple {

/// It runs along a smooth curve through its course, and lowers the land on both sides to a valley.
struct RiverRecipe {
    std::vector<MapPoint> course;
    Float2 level{0, 0};  ///< Of its surface, at the first and the last point
    float width = 20;
    float depth = 1.5F;
    float valley_width = 0;
    float meander = 0;  ///< Metres that it strays from the curve
};

struct TerrainRecipe {
    double size = 1024;
    std::uint32_t resolution = 512;  ///< Cells along a side
    float height = 100;              ///< From the lowest land to the highest, before valleys and erosion
    float feature_size = 600;        ///< Metres across the largest hills
    float ridges = 0.5F;             ///< 0 for rolling hills, 1 for sharp crests
    float terraces = 0;              ///< How much of the slopes is gathered into cliffs
    std::vector<float> height_map;   ///< In place of noise: rows of values that are multiplied by `height`
    Size height_map_size;
    float hydraulic_erosion = 1;  ///< Drops of rain for each cell
    float thermal_erosion = 1;    ///< How long slopes steeper than `talus` crumble
    float talus = 0.8F;           ///< Radians
    std::vector<RiverRecipe> rivers;
    std::uint32_t seed = 0;
};

/// Large ones are kept in the cache folder.
std::shared_ptr<const HeightField> make_height_field(const TerrainRecipe& recipe);

/// Its surface, which reaches under both banks. Texture coordinates are metres across it and downstream.
Primitive make_river_surface(const RiverRecipe& recipe, std::uint32_t seed);

enum class SpeciesKind { tree, conifer, palm, bush, fern, herb, grass, flowers, rock, arch, island };

struct SpeciesRecipe {
    SpeciesKind kind = SpeciesKind::tree;
    float height = 0;
    float width = 0;
    float leaf_size = 0;     ///< Metres along a leaf, a leaflet or a petal; across a blade of grass
    float fullness = 1;      ///< Scales the number of leaves
    float trunk_radius = 0;  ///< Of an arch, that of its legs
    float crown_start = 0;   ///< The share of its height that has no branches
    Float3 color{};          ///< Of leaves or stone
    Float3 second_color{};   ///< Of young leaves, dry blades, petals, or the moss on stone
    Float3 bark_color{};
    std::uint32_t variants = 1;
    std::uint32_t seed = 0;
};

/// A good one of that kind, to start from.
SpeciesRecipe default_recipe(SpeciesKind kind);

/// Adds its meshes to the scene, and the materials and images that the scene does not have yet.
Species generate_species(Scene& scene, const SpeciesRecipe& recipe);

enum class GroundKind { grass, litter, rock, gravel, moss, canopy };

/// Adds a textured material for a SurfaceLayer. `color` is its mean.
Index generate_ground_material(Scene& scene, GroundKind kind, std::optional<Float3> color = {});

}  // namespace dapple
