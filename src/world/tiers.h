#pragma once

#include "world/terrain/ground.h"

namespace dapple::land {

/// Species of about the same range, which share sectors: large ones for trees, and small ones for grass.
struct Tier {
    double range = 0;
    double sector_size = 0;
    std::vector<bool> species;  ///< For each of the landscape's
};

Bounds bounds_of(const Mesh& mesh);

/// Its own, or the one that its size gives it.
float range_of(const Scene& scene, const Species& species);

/// Landmarks have one sector for the whole terrain.
std::vector<Tier> tiers_of(const Scene& scene, const Landscape& landscape);

/// Sectors are counted from the terrain's lower corner.
MapBounds sector_bounds(const Ground& ground, const Tier& tier, ivec2 sector);

}  // namespace dapple::land
