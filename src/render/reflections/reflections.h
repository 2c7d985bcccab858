#pragma once

#include "render/probes/probes.h"
#include "render/rate/sources.h"
#include "render/screen/screen.h"

namespace dapple {

struct Reflections {
    Signal light;  ///< Noisy, with the specular colour divided out
    Buffer<float> distances;
};

/// One ray from each glossy surface, added in place to `rough`, along with the lights' highlights (which may be empty).
/// `bounce_light` is the denoised diffuse light of the same surfaces.
Reflections reflections(const Context& frame, const GBuffer& gbuffer, const Sources& sources, const ScreenLight& screen,
                        const Probes& probes, const Signal& rough, const Signal& highlights,
                        const Signal& bounce_light);

}  // namespace dapple
