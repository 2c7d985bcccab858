// A landscape's species, and the rules that place them.
#include <algorithm>
#include <map>

#include "dapple/landscape_generators.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "io/scene_file/landscape.h"
#include "scene/context.h"
#include "scene/pose.h"
#include "world/validate.h"

namespace dapple::scene_file {
namespace {

constexpr double square_metres_in_a_hectare = 1e4;

Species generated_species(Table& table, const Value& type, Builder& builder) {
    const SpeciesKind kind =
        table.choice("type", SpeciesKind::tree,
                     {"tree", "conifer", "palm", "bush", "fern", "herb", "grass", "flowers", "rock", "arch", "island"});
    SpeciesRecipe recipe = default_recipe(kind);
    // Its other measures keep their proportions to the height, but for the leaves.
    const float usual_height = std::exchange(recipe.height, table.number("height", recipe.height, {0.01, 2000}));
    const float growth = recipe.height / usual_height;
    recipe.width = table.number("width", std::clamp(recipe.width * growth, 0.01F, 2000.0F), {0.01, 2000});
    recipe.trunk_radius =
        table.number("trunk_radius", std::clamp(recipe.trunk_radius * growth, 0.001F, 500.0F), {0.001, 500});
    recipe.leaf_size = table.number("leaf_size", recipe.leaf_size, {0.001, 100});
    recipe.fullness = table.number("fullness", recipe.fullness, {0.01F, 4});
    recipe.crown_start = table.number("crown_start", recipe.crown_start, {0, 0.9});
    recipe.color = to_array(read_color(table, "color", to_glm(recipe.color)));
    recipe.second_color = to_array(read_color(table, "second_color", to_glm(recipe.second_color)));
    recipe.bark_color = to_array(read_color(table, "bark_color", to_glm(recipe.bark_color)));
    recipe.variants = table.whole_number("variants", static_cast<int>(recipe.variants), {1, land::most_variants});
    recipe.seed = seed_from(table.value().key) + table.whole_number("seed", 0, allowed::seed);

    Scene& scene = builder.scene;
    const std::size_t first_material = scene.materials.size();
    Species species = concerning(type.place(), [&] { return generate_species(scene, recipe); });
    if (const Value* changes = table.find("materials")) {
        Table named(*changes);
        for (std::size_t index = first_material; index < scene.materials.size(); ++index) {
            if (const Value* change = named.find(scene.materials[index].name)) {
                edit_material(*change, scene.materials[index], builder);
            }
        }
        named.finish();
    }
    return species;
}

/// Adds one primitive's triangles to another's. An attribute that only one of them has is filled in for the other.
void append_placed(Primitive& whole, const Primitive& piece, const dmat4& transform) {
    const std::size_t first = whole.positions.size();
    const mat3 linear(transform);
    const bool mirrors = determinant(linear) < 0;
    const auto append = [&]<typename Item>(std::vector<Item>& to, const std::vector<Item>& from, Item otherwise,
                                           const auto& convert) {
        if (!to.empty() || !from.empty()) {
            to.resize(first, otherwise);
            std::ranges::transform(from, std::back_inserter(to), convert);
            to.resize(first + piece.positions.size(), otherwise);
        }
    };
    const auto unit = [](vec3 vector) { return dot(vector, vector) > 0 ? normalize(vector) : vec3(0); };
    const mat3 for_normals = transpose(inverse(linear));
    append(whole.positions, piece.positions, {},
           [&](const Float3& at) { return to_array(vec3(transform * dvec4(to_glm(at), 1))); });
    append(whole.normals, piece.normals, {},
           [&](const Float3& normal) { return to_array(unit(for_normals * to_glm(normal))); });
    append(whole.tangents, piece.tangents, {1, 0, 0, 1}, [&](const Float4& tangent) {
        return to_array(vec4(unit(linear * vec3(to_glm(tangent))), mirrors ? -tangent[3] : tangent[3]));
    });
    append(whole.uvs[0], piece.uvs[0], {}, std::identity());
    append(whole.uvs[1], piece.uvs[1], {}, std::identity());
    append(whole.colors, piece.colors, {1, 1, 1, 1}, std::identity());
    for (std::size_t corner = 0; corner < piece.indices.size(); ++corner) {
        const std::size_t source = mirrors ? corner + 2 - (2 * (corner % 3)) : corner;
        whole.indices.push_back(static_cast<uint>(first) + piece.indices[source]);
    }
}

/// All that a model or a group shows at rest, with one primitive for each material.
Species flattened_species(const Part& part, const Value& source, Builder& builder) {
    Scene& scene = builder.scene;
    const Pose pose = pose_at(Scene{.nodes = part.nodes}, 0);
    std::map<Index, Primitive> by_material;
    for (std::size_t index = 0; index < part.nodes.size(); ++index) {
        const Node& node = part.nodes[index];
        for (const Matrix4& copy : node.instances.empty() ? std::vector{identity_matrix} : node.instances) {
            for (std::size_t at = 0; node.mesh != none && at < scene.meshes[node.mesh].primitives.size(); ++at) {
                const Primitive& piece = scene.meshes[node.mesh].primitives[at];
                builder.triangles.spend(static_cast<double>(piece.indices.size()) / 3, source);
                if (!piece.indices.empty()) {
                    append_placed(by_material[piece.material], piece, pose.world_from_node[index] * to_glm(copy));
                }
            }
        }
    }
    Mesh mesh;
    for (auto& [material, primitive] : by_material) {
        primitive.material = material;
        // Plants are often exported with blended leaves that are meant as cutouts.
        if (scene.materials[material].alpha_mode == AlphaMode::blend) {
            primitive.material = add(scene.materials, Material(scene.materials[material]));
            scene.materials.back().alpha_mode = AlphaMode::mask;
        }
        mesh.primitives.push_back(std::move(primitive));
    }
    return {.meshes = {add(scene.meshes, std::move(mesh))}};
}

Index earlier_species(const Value& name, const LandscapeReader& reader) {
    const std::size_t index = resolve(name, "species", reader.species_definitions);
    if (index + 1 >= reader.landscape.species.size()) {
        name.refuse("names '{}', which must come before this species in the file", name.text());
    }
    return static_cast<Index>(index);
}

std::vector<RuleDistance> read_distances(Table& table, std::string_view key, const LandscapeReader& reader) {
    std::vector<RuleDistance> distances;
    const Value* found = table.find(key);
    for (const Value& entry : found != nullptr ? found->entries() : std::span<const Value>()) {
        const Index species = earlier_species({found->key, entry.line, entry.key}, reader);
        const auto metres = static_cast<float>(entry.number({1e-3, land::furthest_rule_distance}));
        const std::size_t known = distances.size();
        for (Index rule = 0; rule < std::ssize(reader.landscape.rules); ++rule) {
            if (reader.landscape.rules[rule].species == species && reader.landscape.rules[rule].host == none) {
                distances.push_back({rule, metres});
            }
        }
        if (distances.size() == known) {
            entry.refuse("is not scattered over the terrain; keep clear of objects with [[exclusions]]");
        }
    }
    return distances;
}

PlacementRule read_rule(const Value& value, std::uint32_t seed, const LandscapeReader& reader) {
    Table table(value);
    PlacementRule rule{.species = static_cast<Index>(reader.landscape.species.size() - 1)};
    rule.density = static_cast<float>(table.require("per_hectare").number({0, 1e7}) / square_metres_in_a_hectare);
    rule.spacing = table.number("spacing", 0, {0, 1e5});
    rule.habitats = reader.read_habitats(table);
    rule.avoids = read_distances(table, "avoid", reader);
    rule.parents = read_distances(table, "near", reader);
    rule.scale = std::bit_cast<Float2>(table.numbers("scale", to_glm(rule.scale), {1e-3, 1000}));
    if (rule.scale[0] > rule.scale[1]) {
        table.require("scale").refuse("must give the least first");
    }
    rule.alignment = table.number("align", 0, allowed::share);
    rule.tilt = table.angle("tilt", 0, {0, 180});
    rule.sink = table.number("sink", 0, {-1e5, 1e5});
    if (const Value* host = table.find("on")) {
        rule.host = earlier_species(*host, reader);
    }
    rule.seed = seed + table.whole_number("seed", 0, allowed::seed);
    table.finish();
    return rule;
}

}  // namespace

void LandscapeReader::read_species(const Value& value) {
    Table table(value);
    if (landscape.species.size() == land::most_species) {
        value.refuse("is over the limit of {} species", land::most_species);
    }
    const Value& source = table.require_one_of({"type", "file", "group"});
    Species species = source.key == "type"
                          ? generated_species(table, source, builder)
                          : flattened_species(source.key == "file" ? read_model(table, builder) : find_group(source),
                                              source, builder);
    species.name = value.key;
    for (const Index mesh : species.meshes) {
        builder.scene.meshes[mesh].name = value.key;
        for (const Primitive& primitive : builder.scene.meshes[mesh].primitives) {
            builder.triangles.spend(source.key == "type" ? static_cast<double>(primitive.indices.size()) / 3 : 0,
                                    source);
        }
    }
    species.range = table.number("range", species.range, {1, land::longest_range});
    if (const Value* landmark = table.find("landmark")) {
        species.range = landmark->boolean() ? infinity : (std::isinf(species.range) ? 0 : species.range);
    }
    species.sway = table.number("sway", species.sway, allowed::share);
    species.yield = table.number("yield", species.yield, {0, 2});
    species.color_variation = table.number("color_variation", species.color_variation, allowed::share);
    if (const Value* layers = table.find("layers")) {
        species.layers = read_layers(*layers);
    }
    const Index index = add(landscape.species, std::move(species));

    if (const Value* rules = table.find("scatter")) {
        for (std::size_t number = 0; const Value& rule : rules->one_or_list()) {
            landscape.rules.push_back(read_rule(rule, seed_from(fmt::format("{} {}", value.key, number++)), *this));
        }
    }
    if (const Value* places = table.find("place")) {
        for (const Value& place : places->one_or_list()) {
            Table object(place);
            landscape.objects.push_back(read_object(object, index));
        }
    }
    table.finish();
}

}  // namespace dapple::scene_file
