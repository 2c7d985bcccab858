#include "render/landscape/catalogue.h"

#include <algorithm>
#include <ranges>

#include "base/parallel.h"
#include "trace/compute/node.h"
#include "world/detail_levels.h"
#include "world/noise.h"

namespace dapple {
namespace {

constexpr uint spares_of_a_kind = 6;
constexpr float deformation_room = 0.25F;    // Of a mesh's longest side, by which a deformation may leave its bounds
constexpr float least_posed_height = 0.75F;  // Lower plants only lean, and keep the faster trees of a rigid mesh
constexpr float never_reached = 1e30F;

/// Room is made for this many times what the rules could place, so that editing them seldom needs more.
constexpr double room_to_grow = 4;

std::vector<uvec2> layer_table(std::span<const SurfaceLayer> layers) {
    std::array<std::uint16_t, most_surface_layers> materials{};
    for (std::size_t index = 0; index < materials.size(); ++index) {
        materials.at(index) = static_cast<std::uint16_t>(layers[std::min(index, layers.size() - 1)].material);
    }
    return {std::from_range, std::bit_cast<std::array<uvec2, LAYER_TABLE_ENTRIES>>(materials)};
}

StockMesh stock_mesh_of(const Scene& scene, const Species& species, const Mesh& mesh) {
    StockMesh result{.mesh = &mesh, .bounds = land::bounds_of(mesh)};
    for (const Primitive& primitive : mesh.primitives) {
        std::vector<uvec2>& layers = result.layers.emplace_back();
        const bool is_layered = !species.layers.empty() && !land::is_foliage(scene.materials[primitive.material]);
        layers = is_layered ? layer_table(species.layers) : layers;
        for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
            const vec3 position = to_glm(primitive.positions[vertex]);
            result.spread = std::max({result.spread, length(vec2(position.x, position.z)), 1e-3F});
            if (is_layered) {
                const vec3 normal = primitive.normals.empty() ? vec3(0, 1, 0) : to_glm(primitive.normals[vertex]);
                layers.push_back(land::layer_shares(species.layers, {position, normal}, 0));
            }
        }
    }
    result.limits = result.bounds;
    return result;
}

std::vector<std::string> deformations_in(const Scene& scene) {
    return {std::from_range, scene.materials | std::views::transform(&Material::deformation)};
}

void add_tiles(Stock& stock, const Terrain& terrain) {
    Mesh& grid = stock.baked.emplace_back(Mesh{"terrain", {land::tile_grid()}});
    grid.primitives.front().material = terrain.layers.front().material;
    StockMesh tile{.mesh = &grid, .change = StockMesh::Change::replaced, .layers = {layer_table(terrain.layers)}};
    tile.layers.front().resize(LAYER_TABLE_ENTRIES + grid.primitives.front().positions.size());
    for (uint count = land::TileTree(terrain).most_leaves(); count > 0; --count) {
        stock.tile_kinds.push_back(static_cast<uint>(stock.kinds.size()));
        stock.kinds.push_back(
            {.distances = vec4(never_reached), .nearest = static_cast<uint>(stock.meshes.size()), .height = 1});
        stock.meshes.push_back(tile);
    }
}

/// The tighter of the hull's turned box and its turned cylinder, with room to lean by that share of its height.
Bounds box_around(const land::Hull& hull, const land::Thing& thing, const vec3& position, float lean) {
    const mat3 turn = glm::mat3_cast(thing.rotation);
    const mat4x3 transform(turn[0] * thing.scale.x, turn[1] * thing.scale.y, turn[2] * thing.scale.x, vec3(0));
    const trace::Box turned = trace::transformed_box(transform, {hull.box.lower, hull.box.upper});
    const vec3 disc = hull.radius * sqrt(transform[0] * transform[0] + transform[2] * transform[2]);
    const vec3 foot = transform[1] * hull.box.lower.y;
    const vec3 head = transform[1] * hull.box.upper.y;
    const Bounds box{max(turned.lower, min(foot, head) - disc), min(turned.upper, max(foot, head) + disc)};
    const float lever = std::max(box.upper.y, -box.lower.y);
    const vec3 room = vec3(lean, 0, lean) * lever + 1e-6F * abs(position) + 1e-4F * box.extent();
    const float sag = std::max(box.lower.y, 0.0F) * lean * lean / 2;
    return {position + box.lower - room - vec3(0, sag, 0), position + box.upper + room};
}

uint tint_of(const land::Thing& thing, float variation) {
    // Neighbours are more alike than strangers.
    land::Dice dice(thing.random);
    const vec2 place = land::on_map(thing.position);
    const float light = dice.around(0.8F) + (0.5F * land::noise(place / 37.0F, thing.species));
    const float warmth = dice.around(0.7F) + (0.9F * land::noise(place / 83.0F, thing.species + 100));
    return glm::packSnorm4x8(vec4(variation * (light + warmth * vec3(1, 0.15F, -0.4F)), 0));
}

}  // namespace

Catalogue::Catalogue(const Scene& scene, const Settings& settings)
    : tiers(land::tiers_of(scene, *scene.landscape)),
      made_for(scene.landscape),
      meshes(scene.meshes.data()),
      budget(settings.landscape_budget),
      deformations(deformations_in(scene)) {
    std::vector<std::pair<const Species*, const Mesh*>> variants;
    for (const Species& species : made_for->species) {
        first_kinds.push_back(static_cast<uint>(variants.size()));
        ranges.push_back(std::min(land::range_of(scene, species), never_reached));
        for (const Index mesh : species.meshes) {
            variants.emplace_back(&species, &scene.meshes[mesh]);
        }
    }
    std::vector<std::vector<land::SimplerForm>> forms(variants.size());
    run_jobs(variants.size(),
             [&](std::size_t index) { forms[index] = land::simpler_forms(scene, *variants[index].second); });

    auto made = std::make_shared<Stock>();
    std::vector<uint> touchable;
    for (const auto& [species, mesh] : variants) {
        StockMesh nearest = stock_mesh_of(scene, *species, *mesh);
        const vec3 extent = nearest.bounds.extent();
        const bool deforms = std::ranges::any_of(
            mesh->primitives, [&](const Primitive& primitive) { return !deformations[primitive.material].empty(); });
        nearest.sway = extent.y >= least_posed_height ? species->sway : 0;
        const float room = (MOST_FLUTTER * nearest.sway * made_for->wind.strength * nearest.spread) +
                           (deforms ? deformation_room * std::max({extent.x, extent.y, extent.z}) : 0);
        nearest.change = room > 0 ? StockMesh::Change::posed : StockMesh::Change::never;
        nearest.limits = {nearest.bounds.lower - room, nearest.bounds.upper + room};

        std::vector all_forms{mesh};
        MemberKind kind{.distances = vec4(never_reached),
                        .nearest = static_cast<uint>(made->meshes.size()),
                        .first_simpler = static_cast<uint>(made->meshes.size() + 1),
                        .middle = nearest.bounds.center().y,
                        .radius = std::max(nearest.spread, extent.y / 2),
                        .height = std::max(nearest.bounds.upper.y, 1e-3F),
                        .spread = nearest.spread,
                        .sway = species->sway,
                        .yield = species->yield};
        made->meshes.push_back(std::move(nearest));
        for (int level = 0; land::SimplerForm& form : forms[made->kinds.size()]) {
            kind.distances[level++] = form.distance;
            const StockMesh& simpler = made->meshes.emplace_back(
                stock_mesh_of(scene, *species, made->baked.emplace_back(std::move(form.mesh))));
            all_forms.push_back(simpler.mesh);
        }
        const std::vector<land::Hull> parts = land::hulls_of(all_forms, room, !deforms && species->yield == 0);
        hulls.push_back({parts.back(), parts.size() > 1 ? std::optional(parts.front()) : std::nullopt});
        touchable.insert(touchable.end(), deforms ? spares_of_a_kind : 0, static_cast<uint>(made->kinds.size()));
        made->kinds.push_back(kind);
        made->parts_per_member = std::max(made->parts_per_member, static_cast<uint>(mesh->primitives.size()));
    }
    for (const uint shared : touchable) {
        made->spares.push_back({shared, static_cast<uint>(made->kinds.size())});
        made->meshes.push_back(StockMesh(made->meshes[made->kinds[shared].nearest]));
        made->kinds.emplace_back(MemberKind(made->kinds[shared])).nearest = static_cast<uint>(made->meshes.size() - 1);
    }
    add_tiles(*made, made_for->terrain.value());
    sector_pages = pages_for(*made_for, settings, made->parts_per_member, room_to_grow);
    made->pages = sector_pages + static_cast<uint>(made->tile_kinds.size());
    stock = std::move(made);
}

/// For `room` times what the sectors in range could hold, or as many as the budget has.
uint Catalogue::pages_for(const Landscape& landscape, const Settings& settings, uint parts, double room) const {
    double members = static_cast<double>(landscape.objects.size());
    for (const TemplateSite& site : landscape.sites) {
        members += static_cast<double>(landscape.templates[site.level_template].objects.size());
    }
    for (const land::Tier& tier : tiers) {
        const double side = std::min(2 * ((tier.range * settings.landscape_range) + (2 * tier.sector_size)),
                                     landscape.terrain.value().field->size + tier.sector_size);
        members += PAGE_SLOTS * std::pow(side / tier.sector_size, 2);
        for (const PlacementRule& rule : landscape.rules) {
            members += tier.species[rule.species] ? rule.density * side * side : 0;
        }
    }
    const std::size_t slot_bytes = sizeof(Member) + sizeof(MemberChoice) + sizeof(trace::TreeObject) +
                                   sizeof(trace::TreeNode) + (parts * (sizeof(Instance) + sizeof(mat4x3)));
    const double affordable = std::ldexp(settings.landscape_budget, 20) / static_cast<double>(slot_bytes);
    return static_cast<uint>(std::min(room * members, affordable) / PAGE_SLOTS);
}

bool Catalogue::suits(const Scene& scene, const Settings& settings) const {
    const Landscape& landscape = *scene.landscape;
    const auto has_deformation = [&](std::size_t index) {
        return scene.materials[index].deformation == deformations[index];
    };
    return scene.meshes.data() == meshes && landscape.terrain == made_for->terrain &&
           landscape.species == made_for->species && landscape.wind.strength <= made_for->wind.strength &&
           settings.landscape_budget == budget &&
           pages_for(landscape, settings, stock->parts_per_member, 1) <= sector_pages &&
           std::ranges::all_of(std::views::iota(0UZ, deformations.size()), has_deformation);
}

std::shared_ptr<Plot> Catalogue::plot_of(std::span<const land::Thing> things, const dvec3& origin, float wind) const {
    if (things.empty()) {
        return nullptr;
    }
    auto plot = std::make_shared<Plot>();
    plot->members.reserve(things.size());
    plot->boxes.reserve(things.size());
    for (const land::Thing& thing : things) {
        const uint index = first_kinds[thing.species] + thing.variant;
        const MemberKind& kind = stock->kinds[index];
        const Hulls& hull = hulls[index];
        const vec3 position = thing.position - origin;
        // Each has a range of its own, so that the edge of a meadow is not a circle.
        plot->members.push_back({position,
                                 index,
                                 {thing.rotation.x, thing.rotation.y, thing.rotation.z, thing.rotation.w},
                                 thing.scale,
                                 ranges[thing.species] * (1 - (0.25F * land::share_of(thing.random))),
                                 tint_of(thing, made_for->species[thing.species].color_variation)});

        const float lean = MOST_LEAN * kind.sway * wind;
        const Bounds& box = plot->boxes.emplace_back(box_around(hull.body, thing, position, lean));
        plot->bounds.grow(box);
        plot->bounds.grow(
            plot->stems.emplace_back(hull.stem ? box_around(*hull.stem, thing, position, lean) : Bounds()));
        const float lever = std::max(box.upper.y - position.y, position.y - box.lower.y);
        plot->push_slack = std::max(plot->push_slack, std::min(kind.yield, 1.0F) * lever);
        const bool feels = kind.yield > 0 || !stock->spares.empty();
        plot->push_reach = std::max(plot->push_reach, feels ? kind.spread * thing.scale.x : 0);
    }
    return plot;
}

std::shared_ptr<const Plot> Catalogue::plot_of(land::TileVertices vertices, const std::array<int, 4>& seams) {
    land::close_seams(vertices, seams);
    auto plot = std::make_shared<Plot>();
    // With no transform of its own, a ray meets its edges exactly where it meets its neighbour's.
    plot->members = {{.position = vec3(0), .rotation = {0, 0, 0, 1}, .scale = vec2(1), .range = never_reached}};
    for (const vec3& position : vertices.positions) {
        plot->bounds.grow(position);
    }
    const vec3 room = 1e-5F * (max(-plot->bounds.lower, plot->bounds.upper) + length(plot->bounds.extent()));
    plot->bounds = {plot->bounds.lower - room, plot->bounds.upper + room};
    plot->boxes = {plot->bounds};
    plot->positions = std::move(vertices.positions);
    plot->normals = std::move(vertices.normals);
    plot->colors = std::move(vertices.tints);
    plot->shares = std::move(vertices.shares);
    return plot;
}

}  // namespace dapple
