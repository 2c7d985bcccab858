#pragma once

#include <functional>
#include <vector>

#include "dapple/image.h"

namespace dapple {

/// One frame's samples, as the temporal reconstructor takes them. Every list has an entry for each pixel of
/// `color`, top row first. Behind a sharp mirror or glass, depth and motion are those of the image.
struct UpscalerInputs {
    RadianceImage color;               ///< Lit and denoised, but neither anti-aliased nor exposed
    std::vector<float> inverse_depth;  ///< 1 / metres along the camera's axis; 0 for the sky
    std::vector<Float2> motion;        ///< In these pixels, right and down, to the last frame's place; without jitter
    std::vector<float> reactive;       ///< From 0 to 1: the share of the colour that does not follow that motion
    Float2 jitter{};                   ///< From each pixel's centre to its sample, right and down
    float exposure = 1;                ///< What the last frame's radiance was multiplied by for display
    Size output;
    bool cut = false;  ///< Earlier frames say nothing about this one
};

/// Returns linear radiance of the size `output`.
using Upscaler = std::function<RadianceImage(const UpscalerInputs&)>;

}  // namespace dapple
