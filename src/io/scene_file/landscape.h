#pragma once

#include <functional>

#include "dapple/landscape.h"
#include "io/scene_file/builder.h"

namespace dapple::scene_file {

/// The tables at the top of a file that docs/worlds.md describes.
struct LandscapeTables {
    explicit LandscapeTables(Table& root);

    const Value* terrain;
    const Value* biomes;
    const Value* species;
    const Value* templates;
    const Value* exclusions;
    const Value* wind;
    const Value* pushers;
};

/// The group that a value names.
using FindGroup = std::function<const Part&(const Value&)>;

/// Sets the scene's landscape, if the file has one. `whole` has the scene's nodes, and gets those of rivers and
/// templates.
void read_landscape(const LandscapeTables& tables, const FindGroup& find_group, Part& whole, Builder& builder);

/// A material's `deformation`.
void read_deformation(Table& table, Material& material, const Builder& builder);

/// What the readers of a landscape's tables share.
struct LandscapeReader {
    /// The habitat keys of a table, with the biomes that it names.
    std::vector<Habitat> read_habitats(Table& table) const;
    std::vector<SurfaceLayer> read_layers(const Value& list) const;
    LandscapeObject read_object(Table& table, Index species) const;
    void read_species(const Value& value);

    Builder& builder;
    const FindGroup& find_group;
    std::span<const Value> biomes;
    std::span<const Value> species_definitions;
    Landscape landscape;
};

/// The same for the same text, so that adding an entry leaves the others as they were.
std::uint32_t seed_from(std::string_view name);

}  // namespace dapple::scene_file
