#pragma once

#include "render/bounce/bounce.h"

namespace dapple {

/// The share of short rays from each surface that escape: 1 in the open, 0 in a crevice. Noisy.
Signal ambient_occlusion(const Context& frame, const GBuffer& gbuffer);

/// The environment, dimmed by that share: a cheap stand-in for bounce light and glossy rays. The lights' highlights,
/// which may be empty, are added to its reflection.
BounceLight occluded_environment(const Context& frame, const GBuffer& gbuffer, const Signal& highlights);

/// Whether any light comes from the environment.
bool has_sky(const DeviceScene& world);

/// The environment's light where it reaches a surface without a bounce, plus `added`, which may be empty. Noisy.
Signal sky_light(const Context& frame, const GBuffer& gbuffer, const Signal& added);

/// For the methods that know no direction of their light: surfaces too rough for a glossy ray reflect what they get
/// diffusely. Empty if the scene is matte.
Signal rough_reflection(const Context& frame, const GBuffer& gbuffer, const Signal& diffuse);

}  // namespace dapple
