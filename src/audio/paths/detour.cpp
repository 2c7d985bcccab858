#include "audio/paths/detour.h"

#include <algorithm>
#include <numeric>

namespace dapple::audio {
namespace {

constexpr int tracings_for_a_challenger = 4;  // After which it is taut, and another gets its turn

/// See try_opening() in pull.comp.
float openness_of(std::span<const uint> blocked, uint bends) {
    constexpr float clear_in_a_corner = 0.2F;  // Of a doorway, where a wall and a lintel each hide half
    constexpr float least = 0.02F;
    float openness = 1;
    for (uint bend = 0; bend < bends; ++bend) {
        float clear = 0;
        float tried = 0;
        for (uint lane = bend; lane < GROUP_SIZE; lane += bends, ++tried) {
            clear += (blocked[2 * lane] | blocked[2 * lane + 1]) == 0 ? 1 : 0;
        }
        openness = std::min(openness, clear / (tried * clear_in_a_corner));
    }
    return std::max(openness, least);
}

}  // namespace

double length_through(const dvec3& first, std::span<const dvec3> others) {
    double length = 0;
    for (std::size_t index = 0; index < others.size(); ++index) {
        length += glm::distance(index == 0 ? first : others[index - 1], others[index]);
    }
    return length;
}

// Maekawa's chart for a screen, as 10 log(3 + 20 N) decibels for the Fresnel number N.
vec4 Detour::Way::gains(double excess, const Air& air) const {
    const vec4 fresnel_numbers = to_glm(sound_bands) * static_cast<float>(2 * std::max(excess, 0.0) / air.speed);
    return glm::sqrt(openness / (3.0F + 20.0F * fresnel_numbers));
}

void Detour::ask(SoundQuestion& question) const {
    for (const Way& way : ways) {
        Route& route = question.routes.emplace_back();
        for (const dvec3& bend : way.bends) {
            route.bends[route.count++] = bend - question.origin;
        }
    }
}

void Detour::learn(std::span<const Route> routes, std::span<const uint> openings, const dvec3& origin,
                   const dvec3& listener, const dvec3& source, const Air& air) {
    std::array<double, ROUTES_A_SOURCE> loudness{};
    for (std::size_t index = 0; index < ways.size(); ++index) {
        Way& way = ways[index];
        const Route& route = routes[index];
        const bool is_new = way.bends.empty();
        way.bends.clear();
        if (route.is_clear == 0) {
            continue;
        }
        for (uint bend = 0; bend < route.count; ++bend) {
            way.bends.push_back(origin + dvec3(route.bends[bend]));
        }
        const float measured = openness_of(openings.subspan(index * 2 * GROUP_SIZE), route.count);
        way.openness = is_new ? measured : std::midpoint(way.openness, measured);
        const double length = length_through(listener, way.bends) + glm::distance(way.bends.back(), source);
        loudness[index] = way.gains(length - glm::distance(listener, source), air).z / length;
    }
    constexpr double clearly_louder = 1.05;  // Or two equal ways would take turns
    if (loudness[1] > clearly_louder * loudness[0]) {
        std::swap(ways[0], ways[1]);
    }
    if (++challenger_age % tracings_for_a_challenger == 0) {
        ways[1] = {};
    }
}

}  // namespace dapple::audio
