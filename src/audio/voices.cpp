#include "audio/voices.h"

#include <algorithm>

namespace dapple::audio {

// A voice that was left lately still rings, and a new source would change how. So there may be spare ones.
std::size_t VoicePool::free_seat(std::size_t limit, double clock) {
    constexpr double ringing_seconds = 3;
    const auto oldest = std::ranges::min_element(seats, {}, &Seat::left_at);
    const bool has_free = oldest != seats.end() && std::isfinite(oldest->left_at);
    if (has_free && (clock - oldest->left_at > ringing_seconds || seats.size() >= 2 * limit)) {
        return oldest - seats.begin();
    }
    seats.push_back({std::make_unique<Voice>(sample_rate, static_cast<unsigned>(seats.size()))});
    return seats.size() - 1;
}

void VoicePool::assign(const Emitters& emitters, const dvec3& listener, std::size_t limit, double clock) {
    constexpr double sitting_favour = 1.5;  // Or two equal sources would take turns
    std::vector<std::pair<double, Emitter*>> ranked;
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        const double distance = std::max(glm::distance(emitter->trail.now().position, listener), 1.0);
        const double loudness = emitter->gain() * emitter->expected_level * emitter->clip->peak / distance;
        const bool competes = emitter->is_audible && !emitter->is_retired;
        ranked.emplace_back(competes ? loudness * (emitter->voice ? sitting_favour : 1) : 0, emitter.get());
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Emitter*>::first);
    const auto losers = std::ranges::find(ranked.begin(), ranked.begin() + std::min(limit, ranked.size()), 0.0,
                                          &std::pair<double, Emitter*>::first);
    for (const auto& [loudness, emitter] : std::ranges::subrange(losers, ranked.end())) {
        if (emitter->voice) {
            seats[*std::exchange(emitter->voice, std::nullopt)].left_at = clock;
            emitter->hearing = {};
        }
    }
    for (const auto& [loudness, emitter] : std::ranges::subrange(ranked.begin(), losers)) {
        if (!emitter->voice) {
            emitter->voice = free_seat(limit, clock);
            seats[*emitter->voice].left_at = infinity;
            retake(*emitter);
        }
    }
}

void VoicePool::lay_out(Score& score) const {
    score.cues.resize(seats.size());
    for (std::size_t index = 0; index < seats.size(); ++index) {
        Cue& cue = score.cues[index];
        cue.voice = seats[index].voice.get();
        cue.clip = nullptr;
        cue.arrivals.clear();
    }
}

}  // namespace dapple::audio
