#pragma once

#include "base/math.h"
#include "dapple/soundscape.h"

namespace dapple::audio {

struct Air {
    explicit Air(const Soundscape& soundscape);

    /// The pressure in each band after this far, beside that at a metre. It rises no further inside the source.
    [[nodiscard]] vec4 gains_after(double metres, float source_radius) const;

    double speed;  ///< Of sound
    vec4 loss{0};  ///< Of energy in each band, as an exponent for each metre
};

}  // namespace dapple::audio
