#pragma once

#include "audio/emitter.h"

namespace dapple::audio {

/// Gives the mixer's voices to the loudest emitters. A voice is made when it is first needed, and never freed.
class VoicePool {
public:
    explicit VoicePool(int mixer_rate) : sample_rate(mixer_rate) {}

    void assign(const Emitters& emitters, const dvec3& listener, std::size_t limit, double clock);

    /// Gives the score a silent cue for each voice, in the order that Emitter::voice counts in.
    void lay_out(Score& score) const;

    /// Makes the emitter's voice start its clip afresh.
    void retake(Emitter& emitter) { emitter.take = ++takes; }

private:
    struct Seat {
        std::unique_ptr<Voice> voice;
        double left_at = 0;  ///< Infinite while it is taken
    };

    std::size_t free_seat(std::size_t limit, double clock);

    int sample_rate;
    std::vector<Seat> seats;
    std::uint64_t takes = 0;
};

}  // namespace dapple::audio
