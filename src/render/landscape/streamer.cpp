#include "render/landscape/streamer.h"

#include <algorithm>
#include <ranges>

#include "geometry/directions.h"
#include "trace/tracer.h"

namespace dapple {
namespace {

constexpr double viewpoint_grid = 4;  // Metres. Sectors are chosen again when the camera enters another cell
constexpr double sector_lead = 0.5;   // Of their size: how much earlier than needed they are prepared
constexpr double tile_lead = 0.85;    // Tiles are prepared for a camera whose distance is this share of the true one
constexpr std::size_t most_under_way = 64;  // Sectors. It bounds the work that is wasted when the budget runs out
constexpr double recovery_seconds = 1.2;

bool overlap(const land::MapBounds& one, const land::MapBounds& other, double margin) {
    return all(lessThanEqual(one.lower - margin, other.upper)) &&
           all(greaterThanEqual(one.upper + margin, other.lower));
}

/// But for the removals and the pushers, which change no other plant.
bool places_alike(const Landscape& one, const Landscape& other) {
    const auto members = [](const Landscape& landscape) {
        return std::tie(landscape.rules, landscape.exclusions, landscape.objects, landscape.wind.strength);
    };
    return members(one) == members(other);
}

}  // namespace

Stirring stirring_at(const Scene& scene, const Pose& pose, double time, const dvec3& origin) {
    Stirring stirring{.time = static_cast<float>(time), .gust_size = 1};
    if (scene.landscape) {
        const LandscapeWind& wind = scene.landscape->wind;
        stirring.wind = to_glm(wind.toward) * wind.strength;
        stirring.gust_size = wind.gust_size;
        for (const Pusher& pusher : scene.landscape->pushers) {
            const dvec3 earlier = world_from_node_at(scene, pusher.node, std::max(time - recovery_seconds, 0.0))[3];
            std::span(stirring.pushes)[stirring.push_count++] = {dvec3(pose.world_from_node[pusher.node][3]) - origin,
                                                                 pusher.radius, earlier - origin, 0};
        }
    }
    return stirring;
}

Streamer::Streamer(const Scene& source, const Settings& settings)
    : scene(&source),
      species(std::make_shared<const Catalogue>(source, settings)),
      tile_tree(source.landscape->terrain.value()) {}

void Streamer::forget(const land::MapBounds& region, bool tiles_too) {
    const bool has_hosts = std::ranges::any_of(placer->ground.landscape->rules,
                                               [](const PlacementRule& rule) { return rule.host != none; });
    const double margin =
        !tiles_too ? 0 : (has_hosts ? placer->ground.bounds().extent().x / 8 : 0) + placer->influence();
    std::erase_if(sectors, [&](const auto& entry) {
        const SectorKey& key = entry.first;
        return overlap(land::sector_bounds(placer->ground, species->tiers[key.tier], {key.x, key.z}), region, margin);
    });
    const auto is_stale = [&](const land::TileKey& key) {
        const land::MapBounds bounds = tile_tree.bounds(key);
        return tiles_too && overlap(bounds, region, bounds.extent().x / land::tile_cells);
    };
    std::erase_if(tiles, [&](const auto& entry) { return is_stale(entry.first); });
    std::erase_if(leaves, [&](const auto& entry) { return is_stale(entry.first.key); });
}

bool Streamer::follow_landscape(const Request& request) {
    const Landscape& landscape = *scene->landscape;
    std::vector<land::Stamp> stamps;
    stamps.reserve(landscape.sites.size());
    for (const TemplateSite& site : landscape.sites) {
        stamps.push_back(land::stamp_at(site, request.pose.world_from_node[site.node]));
    }
    if (placer && placer->ground.landscape == scene->landscape && placer->ground.stamps == stamps &&
        placer->removed == land::removed_by(landscape, request.time)) {
        return false;
    }
    const std::shared_ptr<const land::Placer> earlier = std::exchange(
        placer, std::make_shared<const land::Placer>(*scene, land::Ground(scene->landscape, stamps), request.time));
    const Landscape* before = earlier ? earlier->ground.landscape.get() : nullptr;
    if (before == nullptr || before->seed != landscape.seed || before->templates != landscape.templates ||
        before->sites != landscape.sites) {
        forget(placer->ground.bounds(), true);
        return true;
    }
    if (!places_alike(*before, landscape)) {
        sectors.clear();
    }
    for (const auto& [was, is] : std::views::zip(earlier->ground.stamps, stamps)) {
        if (was != is) {
            forget(placer->ground.reach_of(was), true);
            forget(placer->ground.reach_of(is), true);
        }
    }
    std::vector<std::uint64_t> ids;
    std::ranges::set_symmetric_difference(earlier->removed, placer->removed, std::back_inserter(ids));
    for (const std::uint64_t id : ids) {
        forget(placer->whereabouts(id), false);
    }
    return true;
}

Streamer::SectorErrand& Streamer::errand_for(const SectorKey& key) {
    std::shared_ptr<SectorErrand>& errand = sectors[key];
    if (!errand) {
        errand = std::make_shared<SectorErrand>([key, source = placer, kinds = species, center = origin,
                                                 trees = builds_trees] {
            const land::Tier& tier = kinds->tiers[key.tier];
            const std::shared_ptr<Plot> plot =
                kinds->plot_of(source->place(land::sector_bounds(source->ground, tier, {key.x, key.z}), tier.species),
                               center, source->ground.landscape->wind.strength);
            if (plot && trees) {
                prepare_plot(*plot);
            }
            return plot;
        });
        runners.send(errand);
    }
    return *errand;
}

Streamer::TileErrand& Streamer::errand_for(const land::TileKey& key) {
    std::shared_ptr<TileErrand>& errand = tiles[key];
    if (!errand) {
        errand = std::make_shared<TileErrand>([key, source = placer, tree = tile_tree, center = origin] {
            return tree.vertices(source->ground, key, center, pack_direction);
        });
        runners.send(errand);
    }
    return *errand;
}

std::vector<Streamer::WantedSector> Streamer::wanted_sectors() const {
    const land::MapBounds terrain = placer->ground.bounds();
    const dvec2 place = land::on_map(viewpoint);
    std::vector<WantedSector> wanted;
    for (std::size_t index = 0; index < species->tiers.size(); ++index) {
        const land::Tier& tier = species->tiers[index];
        const double needed = (tier.range * range) + viewpoint_grid;
        const double reach = needed + (sector_lead * tier.sector_size);
        const double last = std::ceil(terrain.extent().x / tier.sector_size) - 1;
        const ivec2 lower = clamp((place - reach - terrain.lower) / tier.sector_size, 0.0, last);
        const ivec2 upper = clamp((place + reach - terrain.lower) / tier.sector_size, 0.0, last);
        for (int z = lower.y; z <= upper.y; ++z) {
            for (int x = lower.x; x <= upper.x; ++x) {
                if (const double gap = land::distance_to(land::sector_bounds(placer->ground, tier, {x, z}), place);
                    gap <= reach) {
                    wanted.push_back({gap / needed, {index, x, z}});
                }
            }
        }
    }
    std::ranges::sort(wanted);
    return wanted;
}

bool Streamer::choose_sectors(bool waits) {
    const std::vector<WantedSector> wanted = wanted_sectors();
    decltype(sectors) kept;
    std::size_t pages = 0;
    std::size_t under_way = 0;
    bool has_all = true;
    for (std::size_t index = 0; index < wanted.size() && pages <= species->sector_pages; ++index) {
        const auto& [distance, key] = wanted[index];
        if (under_way >= most_under_way && !sectors.contains(key)) {
            has_all &= distance > 1;
            continue;
        }
        const SectorErrand& errand = errand_for(key);
        if (waits && distance <= 1 && !errand.is_done()) {
            std::vector<Errand*> batch;
            for (std::size_t next = index;
                 next < wanted.size() && wanted[next].distance <= 1 && batch.size() < most_under_way; ++next) {
                if (SectorErrand& other = errand_for(wanted[next].key); !other.is_done()) {
                    batch.push_back(&other);
                }
            }
            ErrandRunners::finish(batch);
        }
        kept.emplace(key, sectors.at(key));
        if (!errand.is_done()) {
            ++under_way;
            has_all &= distance > 1;
        } else if (errand.value) {
            pages += divide_up<std::size_t>(errand.value->members.size(), PAGE_SLOTS);
            if (distance <= 1 && pages <= species->sector_pages) {
                plots.push_back(errand.value);
            }
        }
    }
    sectors = std::move(kept);
    return has_all;
}

bool Streamer::choose_tiles(bool waits) {
    const land::MapBounds terrain = placer->ground.bounds();
    dvec3 camera = viewpoint;
    camera.y -= placer->ground.height(clamp(land::on_map(camera), terrain.lower, terrain.upper));

    decltype(tiles) kept;
    std::vector<Errand*> needed;
    for (std::vector<std::pair<land::TileKey, bool>> open{{{}, true}}; !open.empty();) {
        const auto [key, is_needed] = open.back();
        open.pop_back();
        TileErrand& errand = errand_for(key);
        kept.emplace(key, tiles.at(key));
        if (is_needed && (waits || key.level == 0) && !errand.is_done()) {
            needed.push_back(&errand);
        }
        for (int child = 0; child < 4 && tile_tree.is_too_coarse(key, camera, tile_lead); ++child) {
            open.emplace_back(key.child(child), is_needed && tile_tree.is_too_coarse(key, camera));
        }
    }
    tiles = std::move(kept);
    ErrandRunners::finish(needed);

    bool has_all = true;
    decltype(leaves) current;
    for (const land::TileLeaf& leaf : land::TileTree::leaves([&](const land::TileKey& key) {
             if (!tile_tree.is_too_coarse(key, camera)) {
                 return false;
             }
             const bool is_ready = std::ranges::all_of(
                 std::views::iota(0, 4), [&](int child) { return tiles.at(key.child(child))->is_done(); });
             has_all &= is_ready;
             return is_ready;
         })) {
        const auto known = leaves.find(leaf);
        plots.push_back(known != leaves.end() ? known->second
                                              : Catalogue::plot_of(tiles.at(leaf.key)->value, leaf.seams));
        current.emplace(leaf, plots.back());
    }
    leaves = std::move(current);
    return has_all;
}

bool Streamer::update(FrameGraph& graph, Geometry& geometry, const Request& request) {
    const ScopeEnd timed = graph.time_task("stream the landscape");
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::geometry);
    const Settings& settings = request.settings;
    Crowd& crowd = *geometry.crowd;
    if (std::exchange(origin, geometry.origin) != geometry.origin) {
        placer.reset();
    }
    builds_trees = (settings.tracer == TracerKind::automatic ? graph.device().info().tracers.front()
                                                             : settings.tracer) == TracerKind::compute;

    // An edit shows whole, or the ground would open and the forest blink.
    const bool is_edited = follow_landscape(request);
    const bool was_complete = is_complete;
    const dvec3 snapped = round(request.camera / viewpoint_grid) * viewpoint_grid;
    const bool has_new_range = std::exchange(range, settings.landscape_range) != settings.landscape_range;
    const bool chooses = std::exchange(viewpoint, snapped) != snapped || has_new_range || is_edited || !is_complete;
    if (chooses) {
        plots.clear();
        is_complete = choose_tiles(request.waits || is_edited);
        is_complete &= choose_sectors(request.waits || is_edited);
    }
    const std::shared_ptr<const Crowd::Plots> before = crowd.plots;
    if (chooses || shown != crowd.plots) {
        crowd.show(graph, geometry, plots);
        shown = crowd.plots;
    }
    const bool has_swayed = crowd.update(graph, geometry, {request.camera - origin, settings.landscape_detail, range});
    return has_swayed || is_edited || (!was_complete && before != crowd.plots);
}

}  // namespace dapple
