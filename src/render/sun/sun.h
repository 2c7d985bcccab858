#pragma once

#include <optional>

#include "render/denoise/denoiser.h"

namespace dapple {

/// The brightest directional light, if it is small enough for its shading to be taken at its centre. It gets a shadow
/// ray of its own, and only its visibility is denoised.
std::optional<Sun> key_sun(const World& world);

/// The share of the sun that each surface sees.
Signal sun_visibility(const Context& frame, const GBuffer& gbuffer, const Sun& sun);

}  // namespace dapple
