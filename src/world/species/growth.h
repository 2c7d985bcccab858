#pragma once

#include "dapple/landscape_generators.h"
#include "world/species/mesh_maker.h"

namespace dapple::land {

/// One variant of a species while it is made. Vertex colours carry all of its colour.
struct Growth {
    /// A leaf's colour, with `youth` from 0 to 1 of the second one, and a little chance.
    vec3 leaf_color(float youth);

    /// That many, times the recipe's fullness.
    [[nodiscard]] int many(float count) const { return std::max(static_cast<int>(count * recipe.fullness), 1); }

    const SpeciesRecipe& recipe;
    Dice dice;
    MeshMaker solid;  ///< Wood, stone or petals
    MeshMaker leaves;
};

void grow_tree(Growth& growth);
void grow_bush(Growth& growth);
void grow_conifer(Growth& growth);

/// A trunk from a little below the ground, with a foot that spreads into roots. Returns its rings.
std::vector<TubeRing> add_trunk(Growth& growth, float height, float top_radius, float crookedness, float buttresses);

/// A strand of leaves that hangs from a point.
void add_vine(Growth& growth, vec3 top, float length, float leaf_size);

void grow_palm(Growth& growth);
void grow_fern(Growth& growth);
void grow_herb(Growth& growth);
void grow_grass(Growth& growth);
void grow_flowers(Growth& growth);

void shape_rock(Growth& growth);
void shape_arch(Growth& growth);
void shape_island(Growth& growth);

}  // namespace dapple::land
