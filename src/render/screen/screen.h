#pragma once

#include "render/denoise/denoiser.h"
#include "render/screen/screen_light.h"

namespace dapple {

struct ScreenLight {
    Buffer<LitPixel> pixels;
    Buffer<Guide> guides;
    Buffer<uint> slopes;
    View view{};
};

ScreenTable read(const ScreenLight& screen);

/// This frame's direct light plus the last frame's bounce light, in the first layer. Holds nothing without the latter.
ScreenLight screen_light(const Context& frame, const GBuffer& gbuffer, const Signal& sun_visibility,
                         const Signal& direct, const Buffer<Ancestor>& ancestors, const Accumulated& earlier_bounce);

}  // namespace dapple
