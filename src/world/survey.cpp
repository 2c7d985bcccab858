#include <algorithm>
#include <mutex>

#include "base/log.h"
#include "base/parallel.h"
#include "scene/pose.h"
#include "world/noise.h"
#include "world/placement.h"
#include "world/tiers.h"
#include "world/validate.h"

namespace dapple {
namespace {

dvec2 checked_place(const MapPoint& place) {
    if (!std::isfinite(place[0] + place[1])) {
        fail("a place on the map must be finite");
    }
    return std::bit_cast<dvec2>(place);
}

land::Ground ground_at(const Scene& scene, double time) {
    if (!scene.landscape || !scene.landscape->terrain) {
        fail("the scene has no terrain to survey");
    }
    land::validate(scene, *scene.landscape);
    std::vector<land::Stamp> stamps;
    stamps.reserve(scene.landscape->sites.size());
    for (const TemplateSite& site : scene.landscape->sites) {
        stamps.push_back(land::stamp_at(site, world_from_node_at(scene, site.node, time)));
    }
    return {scene.landscape, std::move(stamps)};
}

}  // namespace

struct LandscapeSurvey::State {
    land::Placer placer;
    std::vector<land::Tier> tiers;
    std::vector<std::vector<Bounds>> variants;  ///< Of each species
};

LandscapeSurvey::LandscapeSurvey(const Scene& scene, double time) {
    State made{land::Placer(scene, ground_at(scene, time), time), land::tiers_of(scene, *scene.landscape)};
    for (const Species& species : scene.landscape->species) {
        std::ranges::transform(species.meshes, std::back_inserter(made.variants.emplace_back()),
                               [&](Index mesh) { return land::bounds_of(scene.meshes[mesh]); });
    }
    state = std::make_shared<const State>(std::move(made));
}

double LandscapeSurvey::height_at(const MapPoint& place) const {
    const land::Ground& ground = state->placer.ground;
    return ground.height(clamp(checked_place(place), ground.bounds().lower, ground.bounds().upper));
}

std::optional<double> LandscapeSurvey::water_at(const MapPoint& place) const {
    const land::Ground& ground = state->placer.ground;
    return land::distance_to(ground.bounds(), checked_place(place)) > 0 ? std::nullopt
                                                                        : ground.water_level(checked_place(place));
}

std::vector<PlacedThing> LandscapeSurvey::things_near(const MapPoint& place, double radius) const {
    const dvec2 center = checked_place(place);
    if (!(radius >= 0)) {
        fail("cannot look for plants within {} metres: the radius must be 0 or more", radius);
    }
    const Landscape& landscape = *state->placer.ground.landscape;
    const double reach = radius + 1e-6;  // A region leaves out its upper edges
    std::vector<land::Thing> things =
        state->placer.place({center - reach, center + reach}, std::vector(landscape.species.size(), true));
    const auto distance_of = [&](const land::Thing& thing) { return distance(land::on_map(thing.position), center); };
    std::erase_if(things, [&](const land::Thing& thing) { return distance_of(thing) > radius; });
    std::ranges::stable_sort(things, {}, distance_of);
    std::vector<PlacedThing> result;
    result.reserve(things.size());
    for (const land::Thing& thing : things) {
        const Bounds& bounds = state->variants[thing.species][thing.variant];
        result.push_back({thing.id, thing.species, landscape.species[thing.species].meshes[thing.variant],
                          to_array(thing.world_from_mesh()), bounds.upper.y * thing.scale.y,
                          std::max(bounds.extent().x, bounds.extent().z) * thing.scale.x / 2});
    }
    return result;
}

std::vector<double> LandscapeSurvey::count(double share) const {
    if (!(share > 0 && share <= 1)) {
        fail("cannot count the plants in a share of {} of the sectors: it must be above 0 and at most 1", share);
    }
    const land::Placer& placer = state->placer;
    std::vector<double> counts(state->variants.size());
    std::mutex adding;
    for (const land::Tier& tier : state->tiers) {
        const double side = std::ceil(placer.ground.bounds().extent().x / tier.sector_size);
        const double sampled = std::ceil(share * side * side);
        run_jobs(static_cast<std::size_t>(sampled), [&](std::size_t job) {
            // One from each of as many equal runs of sectors.
            const double within = sampled < side * side ? land::share_of(land::hash(static_cast<uint>(job))) : 0.5;
            const double sector = std::floor((static_cast<double>(job) + within) * side * side / sampled);
            const std::vector<land::Thing> things = placer.place(
                land::sector_bounds(placer.ground, tier, ivec2(std::fmod(sector, side), sector / side)), tier.species);
            const std::scoped_lock lock(adding);
            for (const land::Thing& thing : things) {
                counts[thing.species] += side * side / sampled;
            }
        });
    }
    return counts;
}

}  // namespace dapple
