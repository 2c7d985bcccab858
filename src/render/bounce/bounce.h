#pragma once

#include "render/denoise/denoiser.h"
#include "render/probes/probes.h"

namespace dapple {

/// Noisy, with the surface's colours divided out.
struct BounceLight {
    Signal diffuse;
    Signal specular;  ///< Of the surfaces that are too rough for a glossy ray. Empty if the scene is matte
};

/// One diffuse ray from each surface. It also fits and updates the probes, which light the rays' hits.
/// `earlier_light` is the last frame's diffuse result, found through the footprints; it may be empty.
BounceLight bounce_light(const Context& frame, const GBuffer& gbuffer, Probes& probes,
                         const Buffer<Footprint>& footprints, const Signal& earlier_light);

}  // namespace dapple
