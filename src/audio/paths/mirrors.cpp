#include "audio/paths/mirrors.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace dapple::audio {
namespace {

constexpr double plane_tolerance = 0.03;  // Metres: a surface this near a plane is part of it
constexpr double same_normal = 0.9995;
constexpr float similar_normal = 0.95F;
constexpr std::size_t most_planes = 48;
constexpr std::size_t most_single_mirrors = 20;
constexpr std::size_t most_double_mirrors = 40;  // A bare room has 30
constexpr float remembered_share = 0.7F;
constexpr float least_weight = 0.5F;

/// Facets with the same key lie in nearly the same plane. A plane that gets two keys is merged afterwards.
std::uint64_t key_of(const vec4& facet) {
    const vec4 steps = facet * vec4(vec3(64), 1 / plane_tolerance);
    std::uint64_t key = 0;
    for (int axis = 0; axis < 4; ++axis) {
        key = key * 257 + static_cast<std::uint64_t>(std::llround(std::clamp(steps[axis], -1e9F, 1e9F)));
    }
    return key;
}

/// Where the line between a point in front of the plane and one behind it crosses it.
dvec3 crossing_of(const MirrorPlane& plane, const dvec3& front, const dvec3& behind) {
    return glm::mix(front, behind, plane.height_of(front) / (plane.height_of(front) - plane.height_of(behind)));
}

/// Sends a ray at a point of the plane, and returns where it should meet a surface and how exactly.
vec2 feel_for(const MirrorPlane& plane, const dvec3& from, const dvec3& point, Feelers& feelers) {
    constexpr double most_slack = 1;
    const double distance = glm::distance(from, point);
    const double slack = std::min(plane_tolerance * distance / std::max(plane.height_of(from), 1e-9), most_slack);
    feelers.add(from, point, slack);
    return {distance, slack};
}

/// The point at which a ray toward `target` leaves the source's sphere, if that is before half way.
dvec3 edge_of(const dvec3& source, float radius, const dvec3& target) {
    return glm::mix(source, target, std::min(radius / std::max(glm::distance(source, target), 1e-9), 0.5));
}

}  // namespace

dvec3 Mirror::image_of(const dvec3& listener) const {
    return order == 1 ? planes[0].image_of(listener) : planes[1].image_of(planes[0].image_of(listener));
}

dvec3 Mirror::image_of_vector(const dvec3& vector) const {
    return order == 1 ? planes[0].turned(vector) : planes[1].turned(planes[0].turned(vector));
}

dvec3 Mirror::vector_of_image(const dvec3& vector) const {
    return planes[0].turned(order == 1 ? vector : planes[1].turned(vector));
}

// The rays are: from the listener to the first plane; from the source to the last; and between two planes.
std::optional<TriedMirror> try_mirror(const Mirror& mirror, const dvec3& listener, const dvec3& source, float radius,
                                      Feelers& feelers) {
    const MirrorPlane& first = mirror.planes[0];
    const MirrorPlane& last = mirror.planes[mirror.order - 1];
    const dvec3 image = mirror.image_of(listener);
    if (first.height_of(listener) <= 0 || last.height_of(source) <= 0 || last.height_of(image) >= 0) {
        return std::nullopt;
    }
    const dvec3 last_point = crossing_of(last, source, image);
    if (mirror.order == 2 && first.height_of(last_point) < 0) {
        return std::nullopt;
    }
    const dvec3 first_point = mirror.order == 1 ? last_point : crossing_of(first, last_point, first.image_of(listener));
    const TriedMirror tried{.first_ray = feelers.size(),
                            .expected = {feel_for(first, listener, first_point, feelers),
                                         feel_for(last, edge_of(source, radius, last_point), last_point, feelers)},
                            .length = static_cast<float>(glm::distance(source, image))};
    if (mirror.order == 2) {
        feelers.add(first_point + plane_tolerance * first.normal, last_point + plane_tolerance * last.normal);
    }
    return tried;
}

std::optional<vec4> mirrored_energy(const Mirror& mirror, const TriedMirror& tried, std::span<const Touch> touches,
                                    std::span<const AcousticSurface> surfaces) {
    vec4 energy(1);
    for (int end = 0; end < 2; ++end) {
        const Touch& touch = touches[tried.first_ray + end];
        const vec3 normal = mirror.planes[end == 0 ? 0 : mirror.order - 1].normal;
        if (touch.distance < tried.expected[end].x - tried.expected[end].y ||
            glm::dot(touch.normal, normal) < similar_normal) {
            return std::nullopt;
        }
        if (end < mirror.order) {
            energy *= surfaces[touch.material].reflected * (1 - surfaces[touch.material].scattering);
        }
    }
    return mirror.order == 2 && has_met(touches[tried.first_ray + 2]) ? std::nullopt : std::optional(energy);
}

std::uint32_t MirrorFinder::note(const MirrorPlane& plane, float paths, const dvec3& listener) {
    const auto found = std::ranges::find_if(planes, [&](const Known& known) {
        return glm::dot(known.plane.normal, plane.normal) > same_normal &&
               std::abs(known.plane.height_of(listener) - plane.height_of(listener)) < plane_tolerance;
    });
    Known& known = found != planes.end() ? *found : planes.emplace_back(++last_name, plane);
    known.weight += paths;
    return known.name;
}

void MirrorFinder::learn(std::span<const vec4> facets, const dvec3& listener) {
    struct Cluster {
        std::uint64_t key = 0;
        vec4 facet{0};
        int paths = 0;
        std::uint32_t name = 0;
    };
    // A hash table with open addressing: a standard one would spend its time allocating.
    constexpr unsigned table_bits = 12;
    static_assert(1U << table_bits >= 2 * MIRROR_PATHS * MIRROR_ORDERS);
    std::array<std::uint16_t, 1U << table_bits> table{};  // Counts clusters from 1
    std::vector<Cluster> clusters;
    clusters.reserve(facets.size());
    std::vector<std::uint16_t> cluster_of(facets.size());
    for (std::size_t index = 0; index < facets.size(); ++index) {
        const std::uint64_t key = key_of(facets[index]);
        std::size_t slot = key * 0x9E3779B97F4A7C15U >> (64 - table_bits);
        while (table[slot] != 0 && clusters[table[slot] - 1].key != key) {
            slot = (slot + 1) % table.size();
        }
        if (table[slot] == 0) {
            clusters.push_back({key, facets[index]});
            table[slot] = static_cast<std::uint16_t>(clusters.size());
        }
        cluster_of[index] = table[slot] - 1;
        ++clusters[cluster_of[index]].paths;
    }
    for (Known& known : planes) {
        known.weight *= remembered_share;
    }
    // What one path alone has met is too small, or too curved, to be a mirror. A path that met nothing has no normal.
    for (Cluster& cluster : clusters) {
        if (const dvec3 normal = vec3(cluster.facet); cluster.paths > 1 && normal != dvec3(0)) {
            const dvec3 unit = glm::normalize(normal);
            cluster.name =
                note({unit, glm::dot(unit, listener) - cluster.facet.w}, static_cast<float>(cluster.paths), listener);
        }
    }
    std::erase_if(planes, [](const Known& known) { return known.weight < least_weight; });
    std::ranges::stable_sort(planes, std::greater(), &Known::weight);
    planes.resize(std::min(planes.size(), most_planes));

    std::map<Pair, float> weights;
    for (const auto& [pair, weight] : pairs) {
        weights[pair] = weight * remembered_share;
    }
    for (std::size_t facet = 0; facet < facets.size(); facet += MIRROR_ORDERS) {
        const Pair pair{clusters[cluster_of[facet]].name, clusters[cluster_of[facet + 1]].name};
        if (pair.first != 0 && pair.second != 0 && pair.first != pair.second) {
            weights[pair] += 1;
        }
    }
    pairs.assign(weights.begin(), weights.end());
    std::erase_if(pairs, [](const auto& entry) { return entry.second < least_weight * least_weight; });
    std::ranges::stable_sort(pairs, std::greater(), &std::pair<Pair, float>::second);
    pairs.resize(std::min(pairs.size(), 2 * most_double_mirrors));
}

std::vector<Mirror> MirrorFinder::mirrors() const {
    const auto name_of = [](std::uint64_t first, std::uint64_t second) { return first << 32U | second; };
    std::vector<Mirror> found;
    for (const Known& known : planes | std::views::take(most_single_mirrors)) {
        found.push_back({name_of(known.name, 0), 1, {known.plane}});
    }
    for (const Pair& pair : pairs | std::views::keys | std::views::take(most_double_mirrors)) {
        const auto first = std::ranges::find(planes, pair.first, &Known::name);
        const auto second = std::ranges::find(planes, pair.second, &Known::name);
        if (first != planes.end() && second != planes.end()) {
            // A square corner makes the same image in either order, and a moving listener passes from one to the other.
            const bool swaps =
                std::abs(glm::dot(first->plane.normal, second->plane.normal)) < 1e-3 && pair.first > pair.second;
            found.push_back({swaps ? name_of(pair.second, pair.first) : name_of(pair.first, pair.second),
                             2,
                             {first->plane, second->plane}});
        }
    }
    return found;
}

}  // namespace dapple::audio
