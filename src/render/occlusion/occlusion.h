#pragma once

#include "render/bounce/bounce.h"

namespace dapple {

/// The share of short rays from each surface that escape: 1 in the open, 0 in a crevice. Noisy.
Signal ambient_occlusion(const Context& frame, const GBuffer& gbuffer);

/// The environment, dimmed by that share: a cheap stand-in for bounce light and glossy rays. The lights' highlights,
/// which may be empty, are added to its reflection.
BounceLight occluded_environment(const Context& frame, const GBuffer& gbuffer, const Signal& highlights);

}  // namespace dapple
