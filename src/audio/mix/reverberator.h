#pragma once

#include <vector>

#include "audio/clips/clip.h"
#include "audio/mix/head.h"

namespace dapple::audio {

/// The late sound of one source: for each band a feedback delay network (Jot and Chaigne 1991), whose response has
/// the energy of its input and falls at the given rate.
class Reverberator {
public:
    /// By which its response is late on average.
    static constexpr double swelling_seconds = 0.015;

    /// Those of different seeds are unrelated.
    Reverberator(int mixer_rate, unsigned seed);

    /// Seconds to fall by 60 dB in each band, and a direction as in head.h.
    void follow(const vec4& decay_times, const vec3& direction);

    /// Adds a block to the channels. It spoils the bands.
    void add(const Block& block, Lanes& bands, bool has_input, Lanes& channels);

private:
    static constexpr int line_count = 16;
    static constexpr int inlets_a_line = 2;
    static constexpr int diffuser_count = 3;

    /// For each band, at the start of a block and at its end.
    struct Gains {
        vec4 first{0};
        vec4 last{0};
    };

    /// Samples in a ring, for each band.
    struct Line {
        std::array<std::vector<float>, band_count> rings;
        int cursor = 0;
        float sign = 1;
        Gains gains;  ///< For one lap

        [[nodiscard]] int length() const { return static_cast<int>(rings[0].size()); }
    };

    /// Where the input enters a line, in samples before it leaves.
    struct Inlet {
        int offset = 0;
        float sign = 1;
        Gains gains;
    };

    void tune();
    void end_block(int frames);
    void diffuse(int band, int frames, Lane& input);
    void circulate(int band, int frames, const Lane& input, Lanes& signals);

    int sample_rate;
    std::array<Line, diffuser_count> diffusers;
    Line history;  ///< Of the diffused input
    std::array<Line, line_count> lines;
    std::array<std::array<Inlet, inlets_a_line>, line_count> inlets;

    vec4 target_times{1};
    vec4 times{1};
    vec4 tuned_times{0};
    vec3 target_direction{0};
    vec3 heard_direction{0};
    double ringing_seconds = 0;  ///< After which it is silent, and sleeps
};

}  // namespace dapple::audio
