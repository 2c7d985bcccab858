#pragma once

#include <optional>

#include "render/denoise/denoiser.h"

namespace dapple {

/// The brightest directional light, if it is small enough for its shading to be taken at its centre. It gets a shadow
/// ray of its own, and only its visibility is denoised.
std::optional<Sun> key_sun(const DeviceScene& world);

/// The first of the suns that are left to the light sampler.
inline uint first_sampled_sun(const DeviceScene& world) {
    return key_sun(world) ? 1 : 0;
}

/// The share of the key sun that each surface sees, denoised but for the edges of hard shadows. Empty if there is none.
Signal sun_visibility(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                      Denoiser& denoiser);

}  // namespace dapple
