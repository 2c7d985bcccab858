#pragma once

#include "audio/clips/clip.h"
#include "audio/mix/head.h"

namespace dapple::audio {

/// One way by which a source's sound arrives.
struct Arrival {
    /// The same for as long as it is the same way. Reflections count up from `first_reflection`.
    enum Name : std::uint64_t { direct, diffracted, reverberant, first_reflection };

    std::uint64_t name = direct;
    double delay = 0;       ///< Seconds
    double delay_rate = 0;  ///< Seconds a second. The pitch is 1 minus this
    vec4 gains{0};          ///< Of pressure, in each band
    vec3 direction{0};      ///< As in head.h
};

/// Reads a clip as it arrives by one way. It glides to whatever it is asked for, and so never clicks.
class Tap {
public:
    /// `played` is the clip's sample that the source is giving out now.
    Tap(const Clip& source, const Arrival& arrival, double played, float source_pitch);

    /// Whether it is near enough to glide there. Otherwise it must fade out, and another fade in.
    [[nodiscard]] bool can_follow(const Arrival& arrival, bool with_doppler) const;
    void follow(const Arrival& arrival, bool with_doppler);
    void fade_out();

    /// Adds a block to the channels, or to the reverberator's bands. Returns whether it added to those.
    bool add(const Block& block, float source_pitch, Lanes& channels, Lanes& reverberated);

    [[nodiscard]] bool is_fading() const { return fading; }
    [[nodiscard]] bool has_faded() const;
    [[nodiscard]] float loudness() const { return largest_of(now.gains); }

    /// Builds the table that reading needs, which the mixing thread must not be the first to ask for.
    static void prepare();

private:
    struct Moment {
        double position = 0;  ///< Samples into the clip
        vec4 gains{0};
        vec3 direction{0};
    };

    void advance(const Block& block);
    void add_to_ears(const Block& block, const Moment& before, Lanes& channels);
    void read(double from, double to, const vec4& first_gains, const vec4& last_gains, int frames, Lane& lane) const;

    const Clip* clip;
    Arrival target;
    double target_age = 0;
    bool glides = true;
    bool fading = false;
    float pitch;
    double delay;
    double delay_rate;
    vec4 leading_gains{0};  ///< The first of two stages of smoothing
    Moment now;
    std::array<Ear, 2> ears{};
    bool has_ears = false;
};

}  // namespace dapple::audio
