#include "audio/paths/late_sound.h"

#include <algorithm>

namespace dapple::audio {
namespace {

constexpr float shortest_decay = 0.03F;
constexpr float longest_decay = 20;
constexpr float tiny = 1e-20F;

/// How a space loses energy, from the legs that paths took through it.
struct Decay {
    Decay(std::span<const vec4, 3> legs, const Air& air) {
        const vec4 free_path = glm::max(legs[2] / (legs[1] + tiny), 0.01F);
        const vec4 loss_a_metre = -glm::log(glm::clamp(legs[1] / (legs[0] + tiny), 1e-6F, 1.0F)) / free_path + air.loss;
        const float metres_a_loss = std::log(1e6F) / static_cast<float>(air.speed);
        const vec4 limited = glm::max(loss_a_metre, metres_a_loss / longest_decay);
        times = glm::max(metres_a_loss / limited, shortest_decay);
        kept_a_bounce = glm::exp(-limited * free_path);
    }

    vec4 times{};
    vec4 kept_a_bounce{};
};

}  // namespace

// The noisier the tracings are, the more of them are averaged, as when two or three paths find a far doorway. A change
// that noise cannot explain is a door that has moved, and is followed at once.
void LateSound::average_in(const std::array<vec4, SUM_COUNT>& latest) {
    constexpr float allowed_variance = 0.003F;  // Of the average, beside its square: a quarter of a decibel
    constexpr float least_share = 0.05F;
    constexpr float usual_share = 0.4F;

    constexpr float real_change = 3;  // Standard deviations
    constexpr float next_to_nothing = 0.1F;
    const float before = sums[SUM_DIRECTION].w;
    const float change = latest[SUM_DIRECTION].w - before;
    const float variance = std::max({sums[SUM_ONSET].z, latest[SUM_ONSET].z, std::numeric_limits<float>::min()});
    const float steady_share = std::clamp(2 * allowed_variance * before * before / variance, least_share, usual_share);
    missed_paths = latest[SUM_DIRECTION].w > next_to_nothing * before ? 0 : missed_paths + before * before / variance;
    const bool has_changed = std::max(change * change / variance, missed_paths) > real_change * real_change;
    missed_paths = has_changed ? 0 : missed_paths;
    const float share = std::max(has_changed ? 1 : steady_share, 1.0F / static_cast<float>(++tracings));
    for (uint column = 0; column < SUM_COUNT; ++column) {
        sums[column] = glm::mix(sums[column], latest[column], share);
    }
}

void LateSound::learn(std::span<const vec4> rows, uint bounces, const Air& air) {
    std::array<vec4, SUM_COUNT> latest{};
    for (std::size_t index = 0; index < rows.size(); ++index) {
        latest[index % SUM_COUNT] += rows[index];
    }
    average_in(latest);

    // Few paths may see the source, so what is known of its space leans on what is known of the listener's.
    const vec4 leaning = glm::min(0.2F * sums[SUM_SEEN_LEGS] / (sums[SUM_ALL_LEGS] + tiny), 0.002F);
    std::array<vec4, 3> seen_legs{};
    for (uint column = 0; column < 3; ++column) {
        seen_legs[column] = sums[SUM_SEEN_LEGS + column] + leaning * sums[SUM_ALL_LEGS + column];
    }
    const Decay here{std::span(sums).subspan<SUM_ALL_LEGS, 3>(), air};
    const Decay there(seen_legs, air);
    // Sound that passes through two spaces dies away as the livelier one does.
    decay_times = glm::max(here.times, there.times);
    const vec4 kept = glm::mix(here.kept_a_bounce, there.kept_a_bounce, glm::greaterThan(there.times, here.times));

    // The bounces that were not traced are a geometric series.
    const uint last_half = bounces / 2;
    const vec4 ratio = glm::min(glm::pow(kept, vec4(static_cast<float>(last_half))), 0.995F);
    energy = sums[SUM_ENERGY] + sums[SUM_LAST_HALF] * ratio / (1.0F - ratio);

    // They come from all around as far as the listener's own space keeps them.
    const vec4 diffuse = (energy - sums[SUM_ENERGY]) * glm::min(here.kept_a_bounce / (kept + tiny), 1.0F);
    const float directed = 1 - (diffuse.y + diffuse.z) / (energy.y + energy.z + tiny);
    direction = vec3(sums[SUM_DIRECTION]) / (sums[SUM_DIRECTION].w + tiny) * directed;
    onset = sums[SUM_ONSET].x / (sums[SUM_ONSET].y + tiny);
}

}  // namespace dapple::audio
