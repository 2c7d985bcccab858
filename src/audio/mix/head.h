#pragma once

#include "audio/mix/block.h"

// How a direction is heard in each layout. Directions point at the sound, in the listener's axes: +X is right, +Y up
// and -Z ahead. One that is shorter than 1 is less definite, and 0 is from all around.
namespace dapple::audio {

struct Ear {
    float delay = 0;  ///< Seconds, beside the middle of the head
    vec4 gains{1};    ///< In each band; 1 from ahead
};

/// `side` is 0 for the left and 1 for the right.
Ear ear_for(SoundLayout layout, int side, const vec3& direction);

/// W, Y, Z and X.
vec4 ambisonic_gains(const vec3& direction);

/// For each channel, the gains in each band of four equally strong and unrelated signals.
using Spread = std::array<std::array<vec4, 4>, 4>;

Spread spread_for(SoundLayout layout, const vec3& direction);

}  // namespace dapple::audio
