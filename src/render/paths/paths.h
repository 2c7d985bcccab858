#pragma once

#include "render/bounce/bounce.h"
#include "render/paths/passes.h"
#include "render/reflections/reflections.h"

namespace dapple {

/// One path from each surface, by the path tracer's own passes.
struct SurfacePaths {
    Buffer<FirstStretch> stretches;
    Buffer<vec4> radiance;  ///< That comes back along the first stretch, less what direct light has counted
};

/// Paths that start with a diffuse ray. `turn` keys their random numbers.
SurfacePaths diffuse_paths(const Context& frame, const GBuffer& gbuffer, uint turn, int bounces);

/// The mean of `gi.samples` such paths, of `gi.bounces` each.
BounceLight brute_force_light(const Context& frame, const GBuffer& gbuffer);

/// Paths from the glossy surfaces, added in place to `rough` along with the lights' highlights (which may be empty).
Reflections path_reflections(const Context& frame, const GBuffer& gbuffer, int samples, int bounces,
                             const Signal& rough, const Signal& highlights);

}  // namespace dapple
