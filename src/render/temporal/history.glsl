// History holds square roots of radiance, so that resampling it neither bleeds a lamp into the dark around it nor
// rings.
#ifndef DAPPLE_RENDER_TEMPORAL_HISTORY_GLSL
#define DAPPLE_RENDER_TEMPORAL_HISTORY_GLSL

#include "gpu/pixels.glsl"
#include "render/temporal/passes.h"
#include "shading/hit.glsl"

// Roots from 2^-32 to 2^31 are held in full.
const uint LEAST_EXPONENT = 95u;

// 16 bits for each root under one exponent of 6, and 10 for the number of samples that they stand for.
uvec2 pack_history(vec3 root, float samples) {
    const uint exponent = clamp((floatBitsToUint(largest(root)) >> 23u) + 1u, LEAST_EXPONENT, LEAST_EXPONENT + 63u);
    const vec3 fractions = root * uintBitsToFloat((254u - exponent) << 23u);
    const uint weight = uint(sqrt(min(samples / MOST_STILL_SAMPLES, 1.0)) * 1023.0 + 0.5);
    return uvec2(packUnorm2x16(fractions.rg),
                 packUnorm2x16(vec2(fractions.b, 0.0)) | (weight << 16u) | ((exponent - LEAST_EXPONENT) << 26u));
}

vec3 root_in(uvec2 bits) {
    const float step = uintBitsToFloat(((bits.y >> 26u) + LEAST_EXPONENT) << 23u) * (1.0 / 65535.0);
    return vec3(ivec3(bits.x & 0xFFFFu, bits.x >> 16u, bits.y & 0xFFFFu)) * step;
}

float samples_in(uvec2 bits) {
    const float root = float((bits.y >> 16u) & 1023u) / 1023.0;
    return root * root * MOST_STILL_SAMPLES;
}

uvec2 history_bits(TemporalHistory history, ivec2 pixel) {
    return history.pixels.at[pixel_index(clamp_pixel(pixel, history.size), history.size)];
}

// From 0 for equal colours to 1.
float unlikeness(vec3 first, vec3 second) {
    return dot(abs(first - second), vec3(1.0)) / (dot(first + second, vec3(1.0)) + 1e-30);
}

#endif
