#include "world/validate.h"

#include <algorithm>

#include "scene/context.h"
#include "world/tiers.h"

namespace dapple::land {
namespace {

constexpr double highest = 1e5;

void require_within(std::string_view what, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        fail("its {} is {}, and must be from {} to {}", what, value, least, most);
    }
}

void require_all_within(std::string_view what, const auto& values, double least, double most) {
    for (const double value : values) {
        require_within(what, value, least, most);
    }
}

void require_count(std::string_view what, std::size_t count, std::size_t least, std::size_t most) {
    if (count < least || count > most) {
        fail("it has {} {}, and must have from {} to {}", count, what, least, most);
    }
}

void require_index(std::string_view what, Index index, std::size_t count) {
    if (index < 0 || static_cast<std::size_t>(index) >= count) {
        fail("there is no {} {}: there are {}", what, index, count);
    }
}

void validate_habitats(std::span<const Habitat> habitats) {
    for (const Habitat& habitat : habitats) {
        for (const Interval& interval : {habitat.height, habitat.slope, habitat.water_distance, habitat.moisture}) {
            require_within("interval's lower end", interval.least, -infinity, interval.most);
            require_within("interval's fade", interval.fade, 0, highest);
        }
        require_within("patch size", habitat.patch_size, habitat.patch_size == 0 ? 0 : 0.01F, highest);
        require_within("patch share", habitat.patch_share, 0, 1);
    }
}

void validate_layers(const Scene& scene, std::span<const SurfaceLayer> layers, std::size_t least) {
    require_count("layers", layers.size(), least, most_surface_layers);
    for (const SurfaceLayer& layer : layers) {
        require_index("material", layer.material, std::min<std::size_t>(scene.materials.size(), 1U << 16U));
        const Material& material = scene.materials[layer.material];
        if (material.alpha_mode != AlphaMode::opaque || material.transmission > 0) {
            fail("the material '{}' lets light through, which a layer's must not", material.name);
        }
        validate_habitats(layer.habitats);
    }
}

void validate_terrain(const Scene& scene, const Terrain& terrain) {
    if (!terrain.field) {
        fail("it has no height field");
    }
    const HeightField& field = *terrain.field;
    require_within("size", field.size, 1, largest_terrain);
    require_count("samples along a side", field.side, 2, most_terrain_cells + 1);
    const std::size_t count = std::size_t{field.side} * field.side;
    require_count("heights", field.heights.size(), count, count);
    require_count("water levels", field.water_level.size(), field.water_distance.size(), field.water_distance.size());
    for (const std::vector<float>* plane :
         {&field.heights, &field.moisture, &field.water_distance, &field.water_level}) {
        require_count("values in a plane", plane->size(), plane->empty() ? 0 : count, count);
        require_all_within("sample", *plane, -1e7, 1e7);
    }
    require_within("roughness", terrain.roughness, 0, 10);
    require_within("spacing", terrain.spacing, 0.05F, highest);
    validate_layers(scene, terrain.layers, 1);
}

void validate_species(const Scene& scene, const Species& species) {
    require_count("meshes", species.meshes.size(), 1, most_variants);
    for (const Index mesh : species.meshes) {
        require_index("mesh", mesh, scene.meshes.size());
        require_count("materials in a mesh", scene.meshes[mesh].primitives.size(), 1, most_primitives);
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            require_count("corners in a primitive", primitive.indices.size(), 3, 30'000'000);
            if (const Material& material = scene.materials[primitive.material];
                material.alpha_mode == AlphaMode::blend || material.transmission > 0) {
                fail("its material '{}' is glass or blended; a species may only be opaque or cut out", material.name);
            }
        }
        require_within("size", length(bounds_of(scene.meshes[mesh]).extent()), 1e-3, highest);
    }
    if (species.range != infinity) {
        require_within("range", species.range, species.range == 0 ? 0 : 1, longest_range);
    }
    require_within("sway", species.sway, 0, 1);
    require_within("yield", species.yield, 0, 2);
    require_within("colour variation", species.color_variation, 0, 1);
    validate_layers(scene, species.layers, 0);
}

void validate_rule(const Landscape& landscape, const PlacementRule& rule, std::size_t index) {
    require_index("species", rule.species, landscape.species.size());
    if (rule.host != none) {
        require_index("species", rule.host, landscape.species.size());
        require_count("other rules to keep to, while it grows on a host,", rule.avoids.size() + rule.parents.size(), 0,
                      0);
    }
    require_within("density", rule.density, rule.density == 0 ? 0 : 1e-10F, 1000);
    require_within("spacing", rule.spacing, 0, highest);
    require_within("least scale", rule.scale[0], 1e-3F, rule.scale[1]);
    require_within("greatest scale", rule.scale[1], 1e-3F, 1000);
    require_within("alignment", rule.alignment, 0, 1);
    require_within("tilt", rule.tilt, 0, 4);
    require_within("sink", rule.sink, -highest, highest);
    validate_habitats(rule.habitats);
    for (const std::vector<RuleDistance>* list : {&rule.avoids, &rule.parents}) {
        for (const RuleDistance& other : *list) {
            require_index("earlier rule", other.rule, index);
            require_within("distance from another rule's plants", other.metres, 1e-3F, furthest_rule_distance);
        }
    }
}

/// A sector is placed in one piece, with a margin for the rules that its own depend on.
void validate_crowding(const Scene& scene, const Landscape& landscape) {
    for (const Tier& tier : tiers_of(scene, landscape)) {
        std::vector<double> sides(landscape.rules.size());
        for (std::size_t index = sides.size(); index-- > 0;) {
            const PlacementRule& rule = landscape.rules[index];
            sides[index] =
                std::max(sides[index], tier.species[rule.species] && rule.host == none ? tier.sector_size : 0);
            const double side = std::min(sides[index], landscape.terrain.value().field->size);
            if (rule.density * side * side > most_in_a_sector) {
                fail(
                    "more than {} of '{}' would be tried for one sector, {:.0f} m across: lower its density or its "
                    "range",
                    most_in_a_sector, landscape.species[rule.species].name, side);
            }
            for (const std::vector<RuleDistance>* list : {&rule.avoids, &rule.parents}) {
                for (const RuleDistance& other : *list) {
                    sides[other.rule] = std::max(sides[other.rule], side > 0 ? side + (2 * other.metres) : 0);
                }
            }
        }
    }
}

void validate_objects(const Landscape& landscape, std::span<const LandscapeObject> objects, double furthest) {
    require_count("objects", objects.size(), 0, most_in_a_sector);
    for (const LandscapeObject& object : objects) {
        require_index("species", object.species, landscape.species.size());
        concerning(fmt::format("an object of '{}'", landscape.species[object.species].name), [&] {
            require_index("variant", object.variant, landscape.species[object.species].meshes.size());
            require_within("x", object.position[0], -furthest, std::nextafter(furthest, 0));
            require_within("y", object.position[1], -highest, highest);
            require_within("z", object.position[2], -furthest, std::nextafter(furthest, 0));
            require_within("turn", object.turn, -highest, highest);
            require_within("scale", object.scale, 1e-3F, 1000);
        });
    }
}

void validate_template(const Landscape& landscape, const LevelTemplate& shape) {
    require_within("radius", shape.radius, 0.01F, largest_terrain);
    require_within("blend", shape.blend, 0, largest_terrain);
    require_count("samples along a side", shape.side, 1, most_terrain_cells + 1);
    require_count("heights", shape.heights.size(), std::size_t{shape.side} * shape.side,
                  std::size_t{shape.side} * shape.side);
    require_all_within("height", shape.heights, -highest, highest);
    validate_objects(landscape, shape.objects, largest_terrain);
}

void validate_population(const Scene& scene, const Landscape& landscape) {
    require_count("species", landscape.species.size(), 0, most_species);
    require_count("rules", landscape.rules.size(), 0, most_rules);
    require_count("placed templates", landscape.sites.size(), 0, most_sites);
    for (const Species& species : landscape.species) {
        concerning(fmt::format("species '{}'", species.name), [&] { validate_species(scene, species); });
    }
    for (std::size_t index = 0; index < landscape.rules.size(); ++index) {
        concerning(fmt::format("rule {}", index), [&] { validate_rule(landscape, landscape.rules[index], index); });
    }
    validate_crowding(scene, landscape);
    for (const ExclusionZone& zone : landscape.exclusions) {
        require_within("exclusion zone's radius", zone.radius, 0, largest_terrain);
        for (const MapPoint& point : zone.path) {
            require_all_within("exclusion zone's place", point, -1e9, 1e9);
        }
    }
    validate_objects(landscape, landscape.objects, landscape.terrain.value().field->size / 2);
    for (const LevelTemplate& shape : landscape.templates) {
        concerning(fmt::format("template '{}'", shape.name), [&] { validate_template(landscape, shape); });
    }
    for (const TemplateSite& site : landscape.sites) {
        require_index("template", site.level_template, landscape.templates.size());
        require_index("node", site.node, scene.nodes.size());
    }
}

}  // namespace

void validate(const RiverRecipe& river) {
    concerning("a river", [&] {
        require_count("points in its course", river.course.size(), 2, 1024);
        for (std::size_t index = 0; index < river.course.size(); ++index) {
            require_all_within("place", river.course[index], -largest_terrain, largest_terrain);
            if (index > 0 && distance(std::bit_cast<dvec2>(river.course[index]),
                                      std::bit_cast<dvec2>(river.course[index - 1])) < 0.1) {
                fail("two points of its course are at the same place");
            }
        }
        require_all_within("level", river.level, -highest, highest);
        require_within("width", river.width, 0.1F, largest_terrain);
        require_within("depth", river.depth, 0, highest);
        require_within("valley's width", river.valley_width, 0, largest_terrain);
        require_within("meander", river.meander, 0, largest_terrain);
    });
}

void validate(const TerrainRecipe& recipe) {
    concerning("the terrain", [&] {
        require_within("size", recipe.size, 1, largest_terrain);
        require_within("resolution", recipe.resolution, 8, most_terrain_cells);
        require_within("height", recipe.height, 0, highest);
        require_within("feature size", recipe.feature_size, 1, 1e6);
        require_within("ridges", recipe.ridges, 0, 1);
        require_within("terraces", recipe.terraces, 0, 1);
        require_within("hydraulic erosion", recipe.hydraulic_erosion, 0, 8);
        require_within("thermal erosion", recipe.thermal_erosion, 0, 64);
        require_within("talus angle", recipe.talus, 0, 1.56F);
        require_count("values in its height map", recipe.height_map.size(), recipe.height_map_size.area(),
                      recipe.height_map_size.area());
        require_all_within("height map's value", recipe.height_map, -highest, highest);
        require_count("rivers", recipe.rivers.size(), 0, most_rivers);
        for (const RiverRecipe& river : recipe.rivers) {
            validate(river);
            if (const double cell = recipe.size / recipe.resolution; river.width < 2 * cell) {
                fail(
                    "a river {} m wide is too narrow for cells of {} m: widen it to two cells, or raise the resolution",
                    river.width, cell);
            }
        }
    });
}

void validate(const SpeciesRecipe& recipe) {
    concerning("a species", [&] {
        require_within("kind", static_cast<int>(recipe.kind), 0, static_cast<int>(SpeciesKind::island));
        require_within("height", recipe.height, 0.01F, 2000);
        require_within("width", recipe.width, 0.01F, 2000);
        require_within("leaf size", recipe.leaf_size, 0.001F, 100);
        require_within("fullness", recipe.fullness, 0.01F, 4);
        require_within("trunk radius", recipe.trunk_radius, 0.001F, 500);
        require_within("crown's start", recipe.crown_start, 0, 0.9F);
        require_within("number of variants", recipe.variants, 1, most_variants);
        for (const Float3& color : {recipe.color, recipe.second_color, recipe.bark_color}) {
            require_all_within("colour", color, 0, 1);
        }
    });
}

void validate(const Scene& scene, const Landscape& landscape) {
    concerning("the landscape", [&] {
        require_within("wind's strength", landscape.wind.strength, 0, 4);
        require_within("wind's direction's length", length(to_glm(landscape.wind.toward)), 0.999, 1.001);
        require_within("gust size", landscape.wind.gust_size, 0.1F, highest);
        require_count("pushers", landscape.pushers.size(), 0, most_pushers);
        for (const Pusher& pusher : landscape.pushers) {
            require_index("node", pusher.node, scene.nodes.size());
            require_within("pusher's radius", pusher.radius, 1e-3F, 1000);
        }
        if (landscape.terrain) {
            concerning("its terrain", [&] { validate_terrain(scene, *landscape.terrain); });
            validate_population(scene, landscape);
        }
    });
}

}  // namespace dapple::land
