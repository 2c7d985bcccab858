#pragma once

#include "dapple/landscape_generators.h"

namespace dapple::land {

/// For each sample of a field, the nearest of its rivers.
struct RiverMap {
    std::vector<float> distances;  ///< From the water's edge
    std::vector<float> levels;
    std::vector<std::uint8_t> rivers;
};

RiverMap map_rivers(const HeightField& field, const TerrainRecipe& recipe);

/// Lowers the land around the rivers.
void shape_valleys(HeightField& field, const RiverMap& map, const TerrainRecipe& recipe);

/// Cuts their beds, and raises banks that hold the water.
void carve_beds(HeightField& field, const RiverMap& map, const TerrainRecipe& recipe);

}  // namespace dapple::land
