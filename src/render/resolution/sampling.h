#pragma once

#include "base/math.h"
#include "dapple/frame.h"
#include "dapple/settings.h"

namespace dapple {

/// Where one frame's camera rays go, and what becomes of them.
struct Sampling {
    AntiAliasing method = AntiAliasing::temporal;
    Size size;
    Size largest;     ///< That dynamic resolution may choose. Histories are this large, so they never move
    vec2 jitter{0};   ///< From each pixel's centre to its ray
    vec2 stagger{0};  ///< For stagger_of()
    float scale = 1;  ///< Samples for each of the output's pixels, per axis

    [[nodiscard]] bool accumulates() const {
        return method == AntiAliasing::temporal || method == AntiAliasing::checkerboard;
    }
};

/// `scale`, or the automatic one.
float highest_scale(const Settings& settings, Size output);

/// For the frame with this number since the last cut. Successive frames cover each pixel evenly.
Sampling sampling_of(const Frame& frame, const Settings& settings, float scale, uint number);

}  // namespace dapple
