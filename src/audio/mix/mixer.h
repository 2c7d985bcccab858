#pragma once

#include <optional>
#include <span>
#include <vector>

#include "audio/mix/exchange.h"
#include "audio/mix/reverberator.h"
#include "audio/mix/tap.h"

namespace dapple::audio {

class Voice;

/// What one voice is asked to play.
struct Cue {
    Voice* voice = nullptr;
    const Clip* clip = nullptr;  ///< Null for a voice that only rings on
    std::uint64_t take = 0;      ///< When this changes, the clip starts afresh from `played`
    double played = 0;           ///< Seconds into the clip, at the source
    float pitch = 1;
    std::vector<Arrival> arrivals;
    vec4 decay_times{1};
    vec3 late_direction{0};
};

/// All that the mixer is told. Each is complete, so it may miss any but the newest.
struct Score {
    std::vector<Cue> cues;
    bool doppler = true;
    bool limits = true;  ///< Whether the output is held within 1
};

/// The state of one source's sound. It is made on the updating thread, and from then on only the mixer touches it.
class Voice {
public:
    Voice(int sample_rate, unsigned seed) : reverberator(sample_rate, seed) {}

    void follow(const Cue& cue, bool with_doppler);
    void add(const Block& block, Lanes& channels);

private:
    /// Each of 27 arrivals, and as many that are fading out.
    static constexpr std::size_t most_taps = 64;

    std::optional<Tap>& free_tap();

    std::array<std::optional<Tap>, most_taps> taps;
    Reverberator reverberator;
    std::uint64_t take = 0;
    double played = 0;  ///< Samples
    float pitch = 1;
    float target_pitch = 1;
};

class Mixer {
public:
    Mixer(SoundLayout output_layout, int output_rate);

    /// On the mixing thread.
    void mix(std::span<float> samples) noexcept;

    const SoundLayout layout;
    const int sample_rate;
    Exchange<Score> scores;

private:
    void write(const Block& block, const Lanes& channels, std::span<float> samples);

    float limiter_gain = 1;
};

}  // namespace dapple::audio
