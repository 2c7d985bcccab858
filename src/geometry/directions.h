// Unit vectors in 32 bits, by the octahedral map (Cigolle et al. 2014).
#ifndef DAPPLE_GEOMETRY_DIRECTIONS_H
#define DAPPLE_GEOMETRY_DIRECTIONS_H

#include "gpu/shared.h"

SHARED_BEGIN

#ifdef __cplusplus
using glm::packSnorm2x16;
using glm::unpackSnorm2x16;
#endif

const uint NO_DIRECTION = 0x80008000u;  // packSnorm2x16 never gives this

SHARED_FUNCTION vec2 fold_octahedron(vec2 point) {
    const vec2 folded = 1.0f - abs(vec2(point.y, point.x));
    return vec2(point.x < 0.0f ? -folded.x : folded.x, point.y < 0.0f ? -folded.y : folded.y);
}

// The vector need not have unit length. Zero and NaN become NO_DIRECTION.
SHARED_FUNCTION uint pack_direction(vec3 direction) {
    const float sum = dot(abs(direction), vec3(1.0f));
    const vec2 point = vec2(direction) / sum;
    return sum > 0.0f ? packSnorm2x16(direction.z < 0.0f ? fold_octahedron(point) : point) : NO_DIRECTION;
}

SHARED_FUNCTION vec3 unpack_direction(uint bits) {
    const vec2 point = unpackSnorm2x16(bits);
    const float z = 1.0f - dot(abs(point), vec2(1.0f));
    return normalize(vec3(z < 0.0f ? fold_octahedron(point) : point, z));
}

SHARED_FUNCTION uint pack_tangent(vec4 tangent) {
    return (pack_direction(vec3(tangent)) & ~1u) | (tangent.w < 0.0f ? 1u : 0u);
}

SHARED_END

#endif
