#pragma once

#include "render/denoise/denoiser.h"

namespace dapple {

/// `direct`, which may be empty, plus the light that comes through materials with a subsurface distance. Noisy.
Signal add_subsurface_light(const Context& frame, const GBuffer& gbuffer, const Signal& direct);

}  // namespace dapple
