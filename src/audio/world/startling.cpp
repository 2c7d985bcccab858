#include "audio/world/startling.h"

#include <algorithm>
#include <ranges>

namespace dapple::audio {
namespace {

constexpr double falling_silent_seconds = 0.05;
constexpr double taking_heart_seconds = 1;
constexpr std::size_t most_pairs = 1024;

/// No wall counts for more than 25 dB, which is about what goes round a house.
constexpr float least_passing = 0.056F;

float startling_pressure(const Emitter& shy) {
    constexpr float threshold_of_hearing = 2e-5F;
    return threshold_of_hearing * std::pow(10.0F, shy.source.shyness->level / 20);
}

double distance_between(const Emitter& first, const Emitter& second) {
    return glm::distance(first.trail.now().position, second.trail.now().position);
}

/// In the open, at its loudest.
bool could_startle(const Emitter& shy, const Emitter& loud) {
    return !loud.source.shyness && loud.is_audible &&
           loud.gain() * loud.expected_level * loud.clip->peak >= startling_pressure(shy) * distance_between(shy, loud);
}

/// Only those that are heard need to listen.
auto shy_among(const Emitters& emitters) {
    return emitters | std::views::filter([](const auto& emitter) { return emitter->source.shyness && emitter->voice; });
}

}  // namespace

bool Startling::startles(const Emitter& shy, const Emitter& loud, double elapsed, const Air& air) const {
    if (!could_startle(shy, loud)) {
        return false;
    }
    const double distance = distance_between(shy, loud);
    const double arrived = loud.played - distance / air.speed;
    const auto wall = walls.find({&shy, &loud});
    const bool has_started = arrived >= 0 || !loud.source.start;
    return has_started && loud.clip->loudest(arrived - elapsed, arrived) * loud.gain() * loud.level *
                                  air.gains_after(distance, loud.source.radius).y *
                                  (wall != walls.end() ? wall->second : 1) >=
                              startling_pressure(shy);
}

void Startling::update(double clock, double elapsed, const Emitters& emitters, const Listener& listener,
                       const Air& air) {
    std::map<const Emitter*, Fright> lasting;
    for (const std::shared_ptr<Emitter>& shy : shy_among(emitters)) {
        const auto earlier = frights.find(shy.get());
        std::optional<Fright> fright = earlier != frights.end() ? std::optional(earlier->second) : std::nullopt;
        if (std::ranges::any_of(emitters, [&](const auto& loud) { return startles(*shy, *loud, elapsed, air); })) {
            fright = {fright ? fright->start : clock, clock + shy->source.shyness->silence};
        }
        // Its silence takes as long to reach the listener as its song did.
        const double then = clock - glm::distance(shy->trail.now().position, listener.position) / air.speed;
        shy->is_startled = fright && clock < fright->end;
        shy->level = 1;
        if (fright && then < fright->end + taking_heart_seconds) {
            const double level = std::max(1 - (then - fright->start) / falling_silent_seconds,
                                          (then - fright->end) / taking_heart_seconds);
            shy->level = static_cast<float>(std::clamp(level, 0.0, 1.0));
            lasting[shy.get()] = *fright;
        }
    }
    frights = std::move(lasting);
}

void Startling::ask(Tracing& tracing, const Emitters& emitters) {
    first_ray = tracing.question.piercing.size();
    asked.clear();
    for (const std::shared_ptr<Emitter>& shy : shy_among(emitters)) {
        for (const std::shared_ptr<Emitter>& loud : emitters) {
            if (asked.size() < most_pairs && could_startle(*shy, *loud)) {
                asked.emplace_back(shy.get(), loud.get());
                const dvec3 from = shy->trail.now().position;
                const dvec3 to = loud->trail.now().position;
                const double inside = std::min(shy->source.radius / std::max(glm::distance(from, to), 1e-9), 1.0);
                tracing.question.piercing.add(glm::mix(from, to, inside), to, -loud->source.radius);
            }
        }
    }
}

void Startling::learn(const SoundAnswer& answer) {
    walls.clear();
    for (std::size_t index = 0; index < asked.size(); ++index) {
        walls[asked[index]] = std::max(std::sqrt(answer.pierced()[first_ray + index].transmitted.y), least_passing);
    }
}

}  // namespace dapple::audio
