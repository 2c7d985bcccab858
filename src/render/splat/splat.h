#pragma once

#include "render/denoise/denoiser.h"

namespace dapple {

/// One unshadowed bounce of the suns' and lamps' light, free of noise. Empty if the scene has none of them.
Signal splatted_light(const Context& frame, const GBuffer& gbuffer);

}  // namespace dapple
