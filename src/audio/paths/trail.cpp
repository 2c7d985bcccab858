#include "audio/paths/trail.h"

#include <algorithm>

namespace dapple::audio {
namespace {

constexpr double remembered_seconds = 20;
constexpr double fastest_motion = 250;  // Safely below the speed of sound, at which no flight could be solved for

}  // namespace

void Trail::add(double time, const dvec3& position, bool jumps) {
    if (!marks.empty() &&
        (jumps || glm::distance(position, marks.back().position) > fastest_motion * (time - marks.back().time))) {
        marks.clear();
    }
    const bool rests = marks.size() > 1 && marks.back().position == position && marks.end()[-2].position == position;
    if (rests || (!marks.empty() && time <= marks.back().time)) {
        marks.pop_back();
    }
    marks.push_back({time, position});
    while (marks.size() > 2 && marks[1].time < time - remembered_seconds) {
        marks.pop_front();
    }
}

Mover Trail::at(double time) const {
    if (marks.size() == 1) {
        return {marks.front().position};
    }
    const auto later = std::ranges::lower_bound(marks.begin() + 1, marks.end() - 1, time, {}, &Mark::time);
    const Mark& earlier = later[-1];
    const dvec3 velocity = (later->position - earlier.position) / (later->time - earlier.time);
    return {earlier.position + velocity * (time - earlier.time), velocity};
}

// Newton's method on: speed x seconds = extra + the distance from where the source was that many seconds ago.
Flight Trail::flight_to(const Mover& target, double speed_of_sound, double extra, double extra_rate) const {
    constexpr int most_steps = 8;
    constexpr double close_enough = 1e-7;
    Flight flight;
    for (int step = 0; step < most_steps; ++step) {
        const Mover source = at(marks.back().time - flight.seconds);
        const double distance = glm::distance(source.position, target.position);
        const dvec3 away = (source.position - target.position) / std::max(distance, 1e-9);
        const double closing = speed_of_sound + glm::dot(away, source.velocity);
        const double correction = (extra + distance - speed_of_sound * flight.seconds) / closing;
        flight = {std::max(flight.seconds + correction, 0.0),
                  (extra_rate + glm::dot(away, source.velocity - target.velocity)) / closing,
                  source.position - source.velocity * correction};
        if (std::abs(correction) < close_enough) {
            break;
        }
    }
    return flight;
}

}  // namespace dapple::audio
