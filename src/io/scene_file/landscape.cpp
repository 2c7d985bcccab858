// A landscape's terrain, templates and wind. Its species are in species.cpp.
#include "io/scene_file/landscape.h"

#include <algorithm>
#include <ranges>

#include "base/files.h"
#include "dapple/landscape_generators.h"
#include "io/bytes.h"
#include "io/image/texture.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"
#include "world/noise.h"
#include "world/terrain/ground.h"
#include "world/validate.h"

namespace dapple::scene_file {
namespace {

constexpr Range on_terrain{-land::largest_terrain, land::largest_terrain};
constexpr Range terrain_length{0, land::largest_terrain};
constexpr Range any_number{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
constexpr std::size_t longest_deformation = 1U << 16U;

std::span<const Value> items_of(const Value* value) {
    return value != nullptr ? value->one_or_list() : std::span<const Value>();
}

std::span<const Value> definitions_in(const Value* value) {
    return value != nullptr ? value->entries() : std::span<const Value>();
}

std::vector<MapPoint> read_path(const Value& list, std::size_t least) {
    std::vector<MapPoint> path;
    for (const Value& point : list.list(least, most_points)) {
        path.push_back(std::bit_cast<MapPoint>(point.numbers<2>(on_terrain)));
    }
    return path;
}

/// [least, most] or [least, most, fade].
Interval read_interval(Table& table, std::string_view key, float fade, float unit = 1) {
    const Value* found = table.find(key);
    if (found == nullptr) {
        return {};
    }
    const std::span<const Value> items = found->list(2, 3);
    const double least = items[0].number(any_number);
    return {static_cast<float>(least * unit), static_cast<float>(items[1].number({least, any_number.most}) * unit),
            (items.size() == 3 ? static_cast<float>(items[2].number(terrain_length)) : fade) * unit};
}

Habitat read_own_habitat(Table& table) {
    Habitat habitat{.height = read_interval(table, "altitude", 0),
                    .slope = read_interval(table, "slope", 0, land::pi / 180),
                    .water_distance = read_interval(table, "from_water", 0),
                    .moisture = read_interval(table, "moisture", 0)};
    if (const Value* given = table.find("patches")) {
        Table patches(*given);
        habitat.patch_size = static_cast<float>(patches.require("size").number({0.01, 1e5}));
        habitat.patch_share = patches.number("share", 0.5F, allowed::share);
        habitat.patch_seed = patches.whole_number("seed", 0, allowed::seed) + std::bit_cast<uint>(habitat.patch_size);
        patches.finish();
    }
    return habitat;
}

/// Rows of values: from 0 to 1 in an 8-bit image, and as they are in a float one.
std::vector<float> read_height_map(const Value& path, Size& size, Builder& builder) {
    const std::filesystem::path file = builder.file(path);
    std::vector<float> values;
    concerning(path.place(), [&] {
        if (const std::string kind = file.extension().string(); kind == ".exr" || kind == ".pfm" || kind == ".hdr") {
            const RadianceImage image = read_radiance_image(file);
            size = image.size;
            values.assign_range(image.pixels | std::views::elements<0>);
            return;
        }
        const Image image = decode_texture(read_file(file), builder.image_bytes, file.string());
        if (image.format != TexelFormat::rgba8) {
            fail("a height map cannot be block-compressed");
        }
        size = image.size;
        for (std::size_t texel = 0; texel < size.area(); ++texel) {
            values.push_back(static_cast<float>(image.levels.front()[4 * texel]) / 255);
        }
    });
    return values;
}

RiverRecipe read_river(const Value& value, std::uint32_t seed, Part& whole, Builder& builder) {
    Table table(value);
    RiverRecipe river{.course = read_path(table.require("course"), 2)};
    river.level = std::bit_cast<Float2>(vec2(table.require("level").numbers<2>(on_terrain)));
    river.width = table.number("width", river.width, {0.1, land::largest_terrain});
    river.depth = table.number("depth", river.depth, terrain_length);
    river.valley_width = table.number("valley_width", 10 * river.width, terrain_length);
    river.meander = table.number("meander", 0, terrain_length);
    const Value* material = table.find("material");
    table.finish();

    Primitive surface = concerning(value.place(), [&] { return make_river_surface(river, seed); });
    builder.triangles.spend(static_cast<double>(surface.indices.size()) / 3, value);
    surface.material = material != nullptr
                           ? static_cast<Index>(resolve(*material, "material", builder.material_definitions))
                           : add(builder.scene.materials, Material{.name = "river",
                                                                   .base_color = {0.015F, 0.035F, 0.03F, 1},
                                                                   .metallic = 0,
                                                                   .roughness = 0.08F,
                                                                   .ior = 1.33F});
    whole.nodes.push_back({.name = "river", .mesh = add(builder.scene.meshes, Mesh{"river", {std::move(surface)}})});
    return river;
}

void read_terrain(const Value& value, Part& whole, LandscapeReader& reader) {
    Table table(value);
    Builder& builder = reader.builder;
    TerrainRecipe recipe;
    recipe.seed = reader.landscape.seed = table.whole_number("seed", 0, allowed::seed);
    recipe.size = table.require("size").number({1, land::largest_terrain});
    recipe.resolution = table.whole_number("resolution", static_cast<int>(std::clamp(recipe.size / 4, 8.0, 1024.0)),
                                           {8, land::most_terrain_cells});
    builder.pattern_texels.spend(static_cast<double>(recipe.resolution) * recipe.resolution, value);
    recipe.height = table.number("height", static_cast<float>(recipe.size / 10), terrain_length);
    recipe.feature_size = table.number("feature_size", static_cast<float>(std::max(recipe.size / 2, 1.0)), {1, 1e6});
    recipe.ridges = table.number("ridges", recipe.ridges, allowed::share);
    recipe.terraces = table.number("terraces", recipe.terraces, allowed::share);
    recipe.hydraulic_erosion = table.number("hydraulic_erosion", recipe.hydraulic_erosion, {0, 8});
    recipe.thermal_erosion = table.number("thermal_erosion", recipe.thermal_erosion, {0, 64});
    recipe.talus = table.angle("talus", recipe.talus, {0, 89});
    if (const Value* map = table.find("height_map")) {
        recipe.height_map = read_height_map(*map, recipe.height_map_size, builder);
    }
    for (const Value& river : items_of(table.find("rivers"))) {
        recipe.rivers.push_back(read_river(river, recipe.seed, whole, builder));
    }
    Terrain& terrain = reader.landscape.terrain.emplace();
    terrain.roughness = table.number("roughness", terrain.roughness, {0, 10});
    terrain.spacing = table.number("spacing", terrain.spacing, {0.05, land::largest_terrain});
    const Value* layers = table.find("layers");
    table.finish();

    if (layers != nullptr) {
        terrain.layers = reader.read_layers(*layers);
    } else {
        const Habitat steep{.slope = {.least = 0.65F, .fade = 0.2F}};
        terrain.layers = {{generate_ground_material(builder.scene, GroundKind::grass)},
                          {generate_ground_material(builder.scene, GroundKind::rock), {steep}}};
    }
    terrain.field = concerning(value.place(), [&] { return make_height_field(recipe); });
}

void read_template_shape(Table& table, LevelTemplate& shape, Builder& builder) {
    const Value* given = table.find_one_of({"profile", "height_map"});
    const float height = table.number("height", 1, on_terrain);
    if (given == nullptr) {
        return;
    }
    if (given->key == "height_map") {
        Size size;
        shape.heights = read_height_map(*given, size, builder);
        shape.side = size.width;
        if (size.width != size.height) {
            given->refuse("must be square, and is {} by {}", size.width, size.height);
        }
    } else {
        const std::span<const Value> profile = given->list(2, most_points);
        shape.side = 65;
        shape.heights.clear();
        for (uint index = 0; index < shape.side * shape.side; ++index) {
            const double out = std::min(length(dvec2(index % shape.side, index / shape.side) / 32.0 - 1.0), 1.0) *
                               static_cast<double>(profile.size() - 1);
            const std::size_t inner = std::min(static_cast<std::size_t>(out), profile.size() - 2);
            shape.heights.push_back(
                static_cast<float>(glm::mix(profile[inner].number(on_terrain), profile[inner + 1].number(on_terrain),
                                            out - static_cast<double>(inner))));
        }
    }
    for (float& sample : shape.heights) {
        sample *= height;
    }
}

/// As many as fit, of up to `count`.
void scatter_template(const Value& value, const LandscapeReader& reader, const land::Ground& ground,
                      const std::function<void(const dvec3&, float)>& put) {
    Table table(value);
    const LevelTemplate& shape = reader.landscape.templates.back();
    const int count = table.require("count").whole_number({0, land::most_sites});
    const double spacing = table.number("spacing", 2 * (shape.radius + shape.blend), terrain_length);
    land::Dice dice(
        land::hash(seed_from(shape.name) + reader.landscape.seed, table.whole_number("seed", 0, allowed::seed)));
    const std::vector<Habitat> habitats = reader.read_habitats(table);
    table.finish();

    constexpr int tries_for_each = 200;
    const auto reach = static_cast<float>(std::max(ground.bounds().upper.x - shape.radius, 0.0));
    std::vector<dvec2> places;
    for (int tries = 0; tries < tries_for_each * count && std::ssize(places) < count; ++tries) {
        const dvec2 place = vec2{dice.around(reach), dice.around(reach)};
        const land::Spot spot = ground.spot(place);
        if (dice.share() < land::suitability(habitats, spot) &&
            std::ranges::none_of(places, [&](dvec2 other) { return distance(place, other) < spacing; })) {
            places.push_back(place);
            put(spot.position, dice.angle());
        }
    }
    if (std::ssize(places) < count) {
        warn("{} finds room for only {} of {}", value.place(), places.size(), count);
    }
}

void read_template(const Value& value, const land::Ground& ground, Part& whole, LandscapeReader& reader) {
    Table table(value);
    Landscape& landscape = reader.landscape;
    LevelTemplate shape{.name = value.key,
                        .radius = static_cast<float>(table.require("radius").number({0.01, land::largest_terrain}))};
    shape.blend = table.number("blend", shape.radius, terrain_length);
    shape.clears = table.boolean("clears", true);
    read_template_shape(table, shape, reader.builder);
    for (const Value& item : items_of(table.find("objects"))) {
        Table object(item);
        shape.objects.push_back(reader.read_object(
            object, static_cast<Index>(resolve(object.require("species"), "species", reader.species_definitions))));
    }
    const Index index = add(landscape.templates, std::move(shape));
    const Value* group = table.find("group");
    const auto put = [&](const dvec3& position, float turn) {
        const Index node = add(whole.nodes, Node{.name = value.key,
                                                 .translation = to_array(position),
                                                 .rotation = {0, std::sin(turn / 2), 0, std::cos(turn / 2)}});
        landscape.sites.push_back({index, node});
        if (group != nullptr) {
            reader.builder.append(reader.find_group(*group), node, whole, *group);
        }
    };
    for (const Value& item : items_of(table.find("place"))) {
        Table site(item);
        dvec3 position = site.require("position").numbers<3>(on_terrain);
        position.y += site.boolean("on_ground", true) ? ground.height(land::on_map(position)) : 0;
        put(position, site.angle("turn", 0, allowed::degrees));
        site.finish();
    }
    for (const Value& item : items_of(table.find("scatter"))) {
        scatter_template(item, reader, ground, put);
    }
    table.finish();
}

ExclusionZone read_exclusion(const Value& value, const LandscapeReader& reader) {
    Table table(value);
    ExclusionZone zone{read_path(table.require("path"), 1),
                       static_cast<float>(table.require("radius").number(terrain_length))};
    for (const Value& name : items_of(table.find("species"))) {
        zone.species.push_back(static_cast<Index>(resolve(name, "species", reader.species_definitions)));
    }
    table.finish();
    return zone;
}

LandscapeWind read_wind(const Value& value) {
    Table table(value);
    LandscapeWind wind{.strength = table.number("strength", 1, {0, 4})};
    const float azimuth = table.angle("toward", land::pi / 2, allowed::degrees);
    wind.toward = {std::sin(azimuth), -std::cos(azimuth)};
    wind.gust_size = table.number("gust_size", wind.gust_size, {0.1, 1e5});
    table.finish();
    return wind;
}

Pusher read_pusher(const Value& value, const Part& whole) {
    Table table(value);
    const Value& name = table.require("node");
    const auto found = std::ranges::find(whole.nodes, name.text(), &Node::name);
    if (found == whole.nodes.end()) {
        name.refuse("is '{}', and nothing in the scene has that name", name.text());
    }
    const Pusher pusher{static_cast<Index>(found - whole.nodes.begin()),
                        table.number("radius", Pusher().radius, {1e-3, 1000})};
    table.finish();
    return pusher;
}

}  // namespace

std::uint32_t seed_from(std::string_view name) {
    return std::ranges::fold_left(
        name, 0U, [](uint sum, char letter) { return land::hash(sum, static_cast<unsigned char>(letter)); });
}

std::vector<Habitat> LandscapeReader::read_habitats(Table& table) const {
    std::vector<Habitat> habitats;
    if (const Habitat own = read_own_habitat(table); own != Habitat()) {
        habitats.push_back(own);
    }
    for (const bool inverted : {false, true}) {
        for (const Value& name : items_of(table.find(inverted ? "outside" : "biome"))) {
            Table biome(biomes[resolve(name, "biome", biomes)]);
            habitats.emplace_back(read_own_habitat(biome)).inverted = inverted;
        }
    }
    return habitats;
}

std::vector<SurfaceLayer> LandscapeReader::read_layers(const Value& list) const {
    std::vector<SurfaceLayer> layers;
    for (const Value& value : list.list(1, most_surface_layers)) {
        Table table(value);
        SurfaceLayer& layer = layers.emplace_back();
        if (const Value& given = table.require_one_of({"ground", "material"}); given.key == "material") {
            layer.material = static_cast<Index>(resolve(given, "material", builder.material_definitions));
        } else {
            const auto kind =
                table.choice("ground", GroundKind::grass, {"grass", "litter", "rock", "gravel", "moss", "canopy"});
            const Value* color = table.find("color");
            layer.material = generate_ground_material(
                builder.scene, kind,
                color != nullptr ? std::optional(to_array(color_of(*color, allowed::share))) : std::nullopt);
        }
        layer.habitats = read_habitats(table);
        layer.from_distance = table.number("from_distance", 0, terrain_length);
        table.finish();
    }
    return layers;
}

LandscapeObject LandscapeReader::read_object(Table& table, Index species) const {
    const auto variants = static_cast<double>(landscape.species[species].meshes.size());
    const LandscapeObject object{.species = species,
                                 .variant = table.whole_number("variant", 0, {0, variants - 1}),
                                 .position = to_array(table.require("position").numbers<3>(on_terrain)),
                                 .on_ground = table.boolean("on_ground", true),
                                 .turn = table.angle("turn", 0, allowed::degrees),
                                 .scale = table.number("scale", 1, {1e-3, 1000})};
    table.finish();
    return object;
}

LandscapeTables::LandscapeTables(Table& root)
    : terrain(root.find("terrain")),
      biomes(root.find("biomes")),
      species(root.find("species")),
      templates(root.find("templates")),
      exclusions(root.find("exclusions")),
      wind(root.find("wind")),
      pushers(root.find("pushers")) {}

void read_landscape(const LandscapeTables& tables, const FindGroup& find_group, Part& whole, Builder& builder) {
    for (const Value* value : {tables.biomes, tables.species, tables.templates, tables.exclusions}) {
        if (value != nullptr && tables.terrain == nullptr) {
            value->refuse("needs a [terrain]");
        }
    }
    if (tables.terrain == nullptr && tables.wind == nullptr && tables.pushers == nullptr) {
        return;
    }
    LandscapeReader reader{builder, find_group, definitions_in(tables.biomes), definitions_in(tables.species)};
    Landscape& landscape = reader.landscape;
    for (const Value& value : reader.biomes) {
        Table biome(value);
        read_own_habitat(biome);
        biome.finish();
    }
    if (tables.terrain != nullptr) {
        read_terrain(*tables.terrain, whole, reader);
        const land::Ground ground(std::make_shared<const Landscape>(landscape), {});
        for (const Value& value : reader.species_definitions) {
            reader.read_species(value);
        }
        for (const Value& value : definitions_in(tables.templates)) {
            read_template(value, ground, whole, reader);
        }
    }
    for (const Value& value : items_of(tables.exclusions)) {
        landscape.exclusions.push_back(read_exclusion(value, reader));
    }
    landscape.wind = tables.wind != nullptr ? read_wind(*tables.wind) : LandscapeWind();
    for (const Value& value : items_of(tables.pushers)) {
        landscape.pushers.push_back(read_pusher(value, whole));
    }
    builder.scene.landscape = std::make_shared<const Landscape>(std::move(landscape));
}

void read_deformation(Table& table, Material& material, const Builder& builder) {
    if (const Value* path = table.find("deformation")) {
        material.deformation = as_text(read_file(builder.file(*path)));
        if (material.deformation.empty() || material.deformation.size() > longest_deformation) {
            path->refuse("must name a file of GLSL, of 1 to {} bytes", longest_deformation);
        }
    }
}

}  // namespace dapple::scene_file
