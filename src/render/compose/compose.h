#pragma once

#include "render/denoise/denoiser.h"

namespace dapple {

/// Denoised. Any but `bounce` may be empty.
struct Lighting {
    Signal sun_visibility;
    Signal direct;
    Signal bounce;
    Signal specular;
};

/// The radiance along each of the frame's jittered camera rays, by pack_light().
Buffer<uvec2> compose(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting);

}  // namespace dapple
