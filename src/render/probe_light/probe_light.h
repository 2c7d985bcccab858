#pragma once

#include "render/denoise/denoiser.h"
#include "render/probes/probes.h"

namespace dapple {

/// Bounce light straight from the probes, which this also fits and updates. Where no probe is in sight, a pixel keeps
/// its `earlier_light`, which may be empty.
Signal probe_light(const Context& frame, const GBuffer& gbuffer, Probes& probes, const Buffer<Ancestor>& ancestors,
                   const Signal& earlier_light);

}  // namespace dapple
