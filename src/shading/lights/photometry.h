#pragma once

#include "base/math.h"

namespace dapple {

/// Of a linear Rec. 709 colour.
inline float luminance(const vec3& color) {
    return glm::dot(color, vec3(0.2126F, 0.7152F, 0.0722F));
}

}  // namespace dapple
