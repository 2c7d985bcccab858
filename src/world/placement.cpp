#include "world/placement.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "base/log.h"
#include "world/noise.h"
#include "world/validate.h"

namespace dapple::land {
namespace {

// An id is a rule and two numbers: a cell, or a host and a count. Things placed by hand have a rule of their own.
constexpr uint id_bits = 26;
constexpr std::uint64_t id_mask = (1U << id_bits) - 1;
constexpr Index by_hand = most_rules;

std::uint64_t id_of(Index rule, uint first, uint second) {
    return (static_cast<std::uint64_t>(rule) << (2 * id_bits)) | ((first & id_mask) << id_bits) | (second & id_mask);
}

bool holds(const MapBounds& region, dvec2 place) {
    return all(greaterThanEqual(place, region.lower)) && all(lessThan(place, region.upper));
}

/// Finds the distance to the nearest of some places, up to a limit.
class Neighbours {
public:
    Neighbours(const MapBounds& region, double limit)
        : corner(region.lower - limit),
          cell(std::max({limit, region.extent().x / most_cells, region.extent().y / most_cells})),
          cells(ivec2((region.extent() + 2 * limit) / cell) + 1),
          firsts(static_cast<std::size_t>(cells.x) * cells.y, none) {}

    void add(dvec2 place) {
        if (const ivec2 at = floor((place - corner) / cell); at == clamp(at, ivec2(0), cells - 1)) {
            entries.push_back(
                {place, std::exchange(firsts[(at.y * cells.x) + at.x], static_cast<Index>(entries.size()))});
        }
    }

    [[nodiscard]] double distance_from(dvec2 place) const {
        const ivec2 at = (place - corner) / cell;
        double nearest = std::numeric_limits<double>::infinity();
        for (int z = std::max(at.y - 1, 0); z <= std::min(at.y + 1, cells.y - 1); ++z) {
            for (int x = std::max(at.x - 1, 0); x <= std::min(at.x + 1, cells.x - 1); ++x) {
                for (Index entry = firsts[(z * cells.x) + x]; entry != none; entry = entries[entry].next) {
                    nearest = std::min(nearest, dot(place - entries[entry].place, place - entries[entry].place));
                }
            }
        }
        return std::sqrt(nearest);
    }

private:
    static constexpr double most_cells = 64;

    struct Entry {
        dvec2 place;
        Index next;
    };

    dvec2 corner;
    double cell;
    ivec2 cells;
    std::vector<Index> firsts;
    std::vector<Entry> entries;
};

/// One candidate in each cell of a grid that is fixed in the world.
class Candidates {
public:
    Candidates(const PlacementRule& rule, uint landscape_seed)
        : cell(std::max(1 / std::sqrt(double{rule.density}), double{rule.spacing})),
          spacing(rule.spacing),
          seed(hash(landscape_seed, rule.seed)) {}

    [[nodiscard]] uint bits(ivec2 at) const { return hash(at, seed); }

    [[nodiscard]] dvec2 place(ivec2 at) const {
        const uint both = bits(at);
        return (dvec2(at) + (dvec2(both & 0xFFFFU, both >> 16U) + 0.5) / 65536.0) * cell;
    }

    /// Of two that are too close, the one with the lower rank gives way (Matérn's second process).
    [[nodiscard]] bool is_crowded_out(ivec2 at) const {
        const dvec2 own = place(at);
        for (int index = 0; spacing > 0 && index < 9; ++index) {
            const ivec2 other = at + ivec2(index % 3, index / 3) - 1;
            if (const dvec2 gap = place(other) - own;
                other != at && dot(gap, gap) < spacing * spacing && hash(bits(other)) >= hash(bits(at))) {
                return true;
            }
        }
        return false;
    }

    double cell;

private:
    double spacing;
    uint seed;
};

struct Keepout {
    dvec2 from;
    dvec2 to;
    double radius;

    [[nodiscard]] double distance_from(dvec2 place) const {
        const dvec2 way = to - from;
        return distance(place,
                        from + way * std::clamp(dot(place - from, way) / std::max(dot(way, way), 1e-12), 0.0, 1.0)) -
               radius;
    }
};

std::vector<Keepout> keepouts_in(const Landscape& landscape, Index species, const MapBounds& region) {
    std::vector<Keepout> found;
    for (const ExclusionZone& zone : landscape.exclusions) {
        for (std::size_t index = 0; index < zone.path.size(); ++index) {
            const Keepout keepout{std::bit_cast<dvec2>(zone.path[index - (index > 0 ? 1 : 0)]),
                                  std::bit_cast<dvec2>(zone.path[index]), zone.radius};
            if ((zone.species.empty() || std::ranges::contains(zone.species, species)) &&
                keepout.distance_from(region.center()) < length(region.extent()) / 2) {
                found.push_back(keepout);
            }
        }
    }
    return found;
}

/// Turns, tilts and sizes it. It is smaller where its habitat suits it less.
Thing stand(const Landscape& landscape, const PlacementRule& rule, const dvec3& position, vec3 normal, float vigour,
            Dice& dice) {
    const float size = glm::mix(rule.scale[0], rule.scale[1], dice.share() * (0.4F + (0.6F * vigour)));
    const float lean = rule.tilt * dice.share();
    const float toward = dice.angle();
    const vec3 up = normalize(glm::mix(vec3(0, 1, 0), normal, rule.alignment) + vec3(0, 1e-3F, 0) * rule.alignment);
    Thing thing{.position = position - dvec3(0, rule.sink * size, 0), .species = rule.species};
    thing.rotation = glm::quat(vec3(0, 1, 0), up) * glm::angleAxis(lean, vec3(std::cos(toward), 0, std::sin(toward))) *
                     glm::angleAxis(dice.angle(), vec3(0, 1, 0));
    thing.scale = {size * (1 + dice.around(0.25F * std::min(1 - (rule.scale[0] / rule.scale[1]), 0.5F))), size};
    thing.variant = dice.bits() % landscape.species[rule.species].meshes.size();
    thing.random = dice.bits();
    return thing;
}

}  // namespace

dmat4 Thing::world_from_mesh() const {
    return glm::scale(glm::translate(dmat4(1), position) * dmat4(glm::mat4_cast(rotation)),
                      dvec3(scale.x, scale.y, scale.x));
}

std::vector<std::uint64_t> removed_by(const Landscape& landscape, double time) {
    std::vector<std::uint64_t> ids;
    for (const PlacedRemoval& removal : landscape.removals) {
        if (removal.from_time <= time) {
            ids.push_back(removal.id);
        }
    }
    std::ranges::sort(ids);
    return ids;
}

Placer::Placer(const Scene& scene, Ground land, double time)
    : ground(std::move(land)), removed(removed_by(*ground.landscape, time)) {
    const Landscape& landscape = *ground.landscape;
    const auto add = [&](std::span<const LandscapeObject> objects, const Stamp& stamp, uint group) {
        for (uint index = 0; index < objects.size(); ++index) {
            const LandscapeObject& object = objects[index];
            dvec3 position = stamp.place(to_glm(object.position));
            position.y = object.on_ground ? ground.height(on_map(position)) + object.position[1] : position.y;
            fixed.push_back({id_of(by_hand, group, index), position,
                             glm::angleAxis(static_cast<float>(stamp.turn) + object.turn, vec3(0, 1, 0)),
                             vec2(object.scale), object.species, static_cast<uint>(object.variant),
                             hash(group, index)});
        }
    };
    add(landscape.objects, {}, 0);
    for (uint site = 0; site < ground.stamps.size(); ++site) {
        add(landscape.templates[ground.stamps[site].level_template].objects, ground.stamps[site], site + 1);
    }
    const auto hosts = static_cast<uint>(fixed.size());
    for (Index rule = 0; rule < std::ssize(landscape.rules); ++rule) {
        for (uint host = 0; host < hosts; ++host) {
            if (fixed[host].species == landscape.rules[rule].host &&
                !std::ranges::binary_search(removed, fixed[host].id)) {
                grow_on(scene, rule, Thing(fixed[host]), host);
            }
        }
    }
    std::ranges::stable_sort(fixed, {}, [](const Thing& thing) { return thing.position.x; });
}

void Placer::grow_on(const Scene& scene, Index rule_index, const Thing& host, uint host_number) {
    const Landscape& landscape = *ground.landscape;
    const PlacementRule& rule = landscape.rules[rule_index];
    const Primitive& surface = scene.meshes[landscape.species[host.species].meshes[host.variant]].primitives.front();
    const dmat4 transform = host.world_from_mesh();
    std::vector<dvec3> corners;
    MapBounds region;
    for (const Float3& position : surface.positions) {
        region.grow(on_map(corners.emplace_back(transform * dvec4(to_glm(position), 1))));
    }
    Neighbours others(region, std::max(rule.spacing, 1e-3F));
    Dice dice(hash(hash(landscape.seed, rule.seed), host_number));
    uint count = 0;
    double due = dice.share();
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
        const dvec3& corner = corners[surface.indices[first]];
        const dvec3 one = corners[surface.indices[first + 1]] - corner;
        const dvec3 other = corners[surface.indices[first + 2]] - corner;
        const dvec3 twice_area = cross(one, other);
        due += rule.density * std::max(twice_area.y, 0.0) / 2;
        while (due >= 1) {
            --due;
            if (++count > most_in_a_sector || fixed.size() > most_in_a_sector) {
                fail("more than {} plants would grow on objects: lower the density of '{}'", most_in_a_sector,
                     landscape.species[rule.species].name);
            }
            dvec2 weights{dice.share(), dice.share()};
            weights = weights.x + weights.y > 1 ? 1.0 - weights : weights;
            const dvec3 position = corner + one * weights.x + other * weights.y;
            const vec3 normal = normalize(twice_area);
            const float vigour = suitability(rule.habitats, {position, normal});
            if (dice.share() < vigour &&
                (rule.spacing == 0 || others.distance_from(on_map(position)) >= rule.spacing)) {
                others.add(on_map(position));
                fixed.push_back(stand(landscape, rule, position, normal, vigour, dice));
                fixed.back().id = id_of(rule_index, host_number, count);
            }
        }
    }
}

/// For each rule, how far around a region it must be applied, or less than 0 if not at all.
std::vector<double> Placer::margins(const std::vector<bool>& species) const {
    const std::vector<PlacementRule>& rules = ground.landscape->rules;
    std::vector<double> result(rules.size(), -1);
    for (std::size_t rule = rules.size(); rule-- > 0;) {
        result[rule] = std::max(result[rule], species[rules[rule].species] ? 0.0 : -1.0);
        for (const std::vector<RuleDistance>* list : {&rules[rule].avoids, &rules[rule].parents}) {
            for (const RuleDistance& other : *list) {
                result[other.rule] = std::max(result[other.rule], result[rule] < 0 ? -1 : result[rule] + other.metres);
            }
        }
    }
    return result;
}

double Placer::influence() const {
    const std::vector<double> all = margins(std::vector(ground.landscape->species.size(), true));
    return all.empty() ? 0 : std::ranges::max(all);
}

MapBounds Placer::whereabouts(std::uint64_t id) const {
    const Landscape& landscape = *ground.landscape;
    const std::uint64_t rule = id >> (2 * id_bits);
    if (rule < landscape.rules.size() && landscape.rules[rule].host == none && landscape.rules[rule].density > 0) {
        const auto signed_number = [](std::uint64_t bits) {
            return static_cast<int>(bits << (32 - id_bits)) >> (32 - id_bits);
        };
        const dvec2 place =
            Candidates(landscape.rules[rule], landscape.seed).place({signed_number(id >> id_bits), signed_number(id)});
        return {place, place};
    }
    const auto found = std::ranges::find(fixed, id, &Thing::id);
    if (found == fixed.end()) {
        return {};
    }
    // What grows on it goes with it.
    return std::ranges::contains(landscape.rules, found->species, &PlacementRule::host)
               ? ground.bounds()
               : MapBounds{on_map(found->position), on_map(found->position)};
}

std::vector<Thing> Placer::apply(Index rule_index, const MapBounds& region,
                                 std::span<const std::vector<Thing>> earlier) const {
    const Landscape& landscape = *ground.landscape;
    const PlacementRule& rule = landscape.rules[rule_index];
    std::vector<Thing> things;
    if (rule.host != none || rule.density == 0 || any(greaterThanEqual(region.lower, region.upper))) {
        return things;
    }
    const auto neighbours_by = [&](const std::vector<RuleDistance>& list) {
        std::vector<std::pair<Neighbours, float>> result;
        for (const RuleDistance& other : list) {
            result.emplace_back(Neighbours(region, other.metres), other.metres);
            for (const Thing& thing : earlier[other.rule]) {
                result.back().first.add(on_map(thing.position));
            }
        }
        return result;
    };
    const auto avoided = neighbours_by(rule.avoids);
    const auto parents = neighbours_by(rule.parents);
    const std::vector<Keepout> keepouts = keepouts_in(landscape, rule.species, region);
    const Candidates candidates(rule, landscape.seed);
    const ivec2 first = floor(region.lower / candidates.cell);
    const ivec2 last = floor(region.upper / candidates.cell);
    for (ivec2 at = first; at.y <= last.y; at = at.x < last.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1)) {
        const dvec2 place = candidates.place(at);
        if (!holds(region, place) || candidates.is_crowded_out(at) ||
            std::ranges::any_of(keepouts, [&](const Keepout& keepout) { return keepout.distance_from(place) < 0; }) ||
            std::ranges::any_of(avoided,
                                [&](const auto& other) { return other.first.distance_from(place) < other.second; })) {
            continue;
        }
        Dice dice(candidates.bits(at));
        const float needed = dice.share();
        float vigour = parents.empty() ? 1 : 0;
        for (const auto& [neighbours, spread] : parents) {
            vigour =
                std::max(vigour, smooth(spread, 0.3F * spread, static_cast<float>(neighbours.distance_from(place))));
        }
        if (vigour <= needed || ground.is_cleared(place)) {
            continue;
        }
        const Spot spot = ground.spot(place);
        vigour *= suitability(rule.habitats, spot);
        if (vigour > needed) {
            things.push_back(stand(landscape, rule, {place.x, spot.position.y, place.y}, spot.normal, vigour, dice));
            things.back().id = id_of(rule_index, at.x, at.y);
        }
    }
    return things;
}

std::vector<Thing> Placer::place(const MapBounds& region, const std::vector<bool>& species) const {
    std::vector<Thing> result;
    const auto keep = [&](const Thing& thing) {
        if (species[thing.species] && holds(region, on_map(thing.position)) &&
            !std::ranges::binary_search(removed, thing.id)) {
            result.push_back(thing);
        }
    };
    const std::vector<double> around = margins(species);
    std::vector<std::vector<Thing>> by_rule(around.size());
    for (Index rule = 0; rule < std::ssize(around); ++rule) {
        if (around[rule] >= 0) {
            by_rule[rule] = apply(rule,
                                  {max(region.lower - around[rule], ground.bounds().lower),
                                   min(region.upper + around[rule], ground.bounds().upper)},
                                  by_rule);
            std::ranges::for_each(by_rule[rule], keep);
        }
    }
    const auto x_of = [](const Thing& thing) { return thing.position.x; };
    std::for_each(std::ranges::lower_bound(fixed, region.lower.x, {}, x_of),
                  std::ranges::upper_bound(fixed, region.upper.x, {}, x_of), keep);
    return result;
}

}  // namespace dapple::land
