#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "dapple/soundscape.h"

namespace dapple::audio {

inline constexpr int band_count = 4;

/// A sound at the mixer's rate, split into bands that sum to it and that are not delayed. Any filtering is then four
/// gains, and any delay a place to read from, so a path of sound needs neither filter nor delay line.
struct Clip {
    Clip(const Recording& recording, bool looped, int mixer_rate);

    [[nodiscard]] std::int64_t length() const { return std::ssize(bands[0]); }
    [[nodiscard]] double seconds() const { return static_cast<double>(length() - 2 * margin) / sample_rate; }

    /// The highest root mean square over 20 ms between two moments, in seconds.
    [[nodiscard]] float loudest(double from, double to) const;

    std::array<std::vector<float>, band_count> bands;
    int sample_rate;
    bool loops;
    std::int64_t margin;  ///< Samples before and after a clip that does not loop, for its bands to ring in
    std::vector<float> envelope;
    float peak = 0;  ///< Of the envelope
};

/// Makes each clip once. They live as long as this, so the mixer never frees one.
class ClipShelf {
public:
    explicit ClipShelf(int mixer_rate) : sample_rate(mixer_rate) {}

    const Clip& clip(const SoundClip& source, bool loops);

private:
    int sample_rate;
    std::map<std::pair<SoundClip, bool>, std::unique_ptr<Clip>> clips;
};

/// Reads or synthesises it.
std::shared_ptr<const Recording> recording_of(const SoundClip& clip, int synthesis_rate);

/// Throws unless its rate, channels and samples make sense.
void validate(const Recording& recording);

}  // namespace dapple::audio
