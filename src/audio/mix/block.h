#pragma once

#include <array>
#include <cmath>

#include "base/math.h"
#include "dapple/settings.h"

namespace dapple::audio {

/// The mixer works on this many frames at most. Gains and delays move in straight lines within a block.
inline constexpr int block_frames = 128;

using Lane = std::array<float, block_frames>;
using Lanes = std::array<Lane, 4>;  ///< One for each channel, or for each band

struct Block {
    int frames;
    int sample_rate;
    SoundLayout layout;

    [[nodiscard]] double seconds() const { return static_cast<double>(frames) / sample_rate; }

    /// The share of the way to its target that something with this time constant goes in the block.
    [[nodiscard]] float approach(double time_constant) const {
        return static_cast<float>(1 - std::exp(-seconds() / time_constant));
    }
};

inline float largest_of(const vec4& value) {
    return std::max(std::max(value.x, value.y), std::max(value.z, value.w));
}

/// A gain that goes from one value to another within a block.
struct Ramp {
    Ramp(float from, float to, int frames) : start(from), slope((to - from) / static_cast<float>(frames)) {}

    [[nodiscard]] float at(int frame) const { return start + slope * static_cast<float>(frame); }

    float start;
    float slope;
};

inline void add_ramped(const Lane& source, float from, float to, int frames, Lane& target) {
    const Ramp gain(from, to, frames);
    for (int frame = 0; frame < frames; ++frame) {
        target[frame] += source[frame] * gain.at(frame);
    }
}

}  // namespace dapple::audio
