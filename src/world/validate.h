#pragma once

#include "dapple/landscape_generators.h"

// Each throws, naming the part and the cause, unless the rest of the module can work with it.
namespace dapple::land {

inline constexpr Index most_rules = 1024;
inline constexpr std::size_t most_species = 256;
inline constexpr std::size_t most_variants = 16;
inline constexpr std::size_t most_rivers = 64;
inline constexpr std::size_t most_sites = 1024;
inline constexpr std::size_t most_primitives = 8;         ///< In a mesh of a species
inline constexpr std::size_t most_in_a_sector = 2000000;  ///< Candidates of one rule
inline constexpr std::uint32_t most_terrain_cells = 4096;
inline constexpr double largest_terrain = 65536;
inline constexpr double furthest_rule_distance = 128;
inline constexpr double longest_range = 16384;

void validate(const RiverRecipe& river);
void validate(const TerrainRecipe& recipe);
void validate(const SpeciesRecipe& recipe);

/// The scene itself must be valid.
void validate(const Scene& scene, const Landscape& landscape);

inline void validate_landscape(const Scene& scene) {
    if (scene.landscape) {
        validate(scene, *scene.landscape);
    }
}

}  // namespace dapple::land
