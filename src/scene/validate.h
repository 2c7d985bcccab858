#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Throws unless every index, list length and number is one that the renderer can use without further checks.
void validate(const Scene& scene);

/// The same for one item, which may replace one of a valid scene's.
void validate(const Camera& camera);
void validate(const Material& material, const Scene& scene);
void validate(const Light& light, const Scene& scene);
void validate(const Environment& environment);

}  // namespace dapple
