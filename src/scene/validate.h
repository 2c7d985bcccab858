#pragma once

#include "dapple/scene.h"

namespace dapple {

/// Throws unless every index, list length and number is one that the renderer can use without further checks.
void validate(const Scene& scene);
void validate(const Camera& camera);

}  // namespace dapple
