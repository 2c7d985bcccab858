#pragma once

#include <cmath>

namespace dapple {

/// The linear value of an sRGB code from 0 to 1.
inline float from_srgb(float code) {
    return code <= 0.04045F ? code / 12.92F : std::pow((code + 0.055F) / 1.055F, 2.4F);
}

}  // namespace dapple
