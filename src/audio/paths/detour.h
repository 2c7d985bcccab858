#pragma once

#include "audio/paths/air.h"
#include "audio/trace/survey.h"

namespace dapple::audio {

/// The loudest known way around what hides a source. A second route looks for a better one all the time.
class Detour {
public:
    void ask(SoundQuestion& question) const;
    void learn(std::span<const Route> routes, std::span<const uint> openings, const dvec3& origin,
               const dvec3& listener, const dvec3& source, const Air& air);

    /// From the listener on. Empty if there is no way, or no need for one.
    [[nodiscard]] const std::vector<dvec3>& bends() const { return ways[0].bends; }

    /// Of pressure, for a way that is this much longer than the straight line.
    [[nodiscard]] vec4 gains(double excess, const Air& air) const { return ways[0].gains(excess, air); }

private:
    struct Way {
        std::vector<dvec3> bends;
        float openness = 0;  ///< 1 at a bare edge, and less in a slit

        [[nodiscard]] vec4 gains(double excess, const Air& air) const;
    };

    std::array<Way, ROUTES_A_SOURCE> ways;
    int challenger_age = 0;
};

/// The length from the first point through all the others.
double length_through(const dvec3& first, std::span<const dvec3> others);

}  // namespace dapple::audio
