#ifndef DAPPLE_RENDER_DENOISE_HISTORY_GLSL
#define DAPPLE_RENDER_DENOISE_HISTORY_GLSL

#include "render/denoise/passes.h"
#include "shading/packing.glsl"

const float TREND_RATE = 0.25;

uint pack_trend(float recent, float frames) {
    return (floatBitsToUint(recent) & ~0xFFu) | uint(frames + 0.5);
}

vec2 unpack_trend(uint bits) {
    return vec2(uintBitsToFloat(bits & ~0xFFu), float(bits & 0xFFu));
}

uint footprint_pixel(Footprint footprint, int tap, uint width) {
    return footprint.corner + uint(tap & 1) + uint(tap >> 1) * width;
}

// Black if there is none.
vec3 light_in_history(IN(uvec2) light, Footprint footprint, uint width) {
    if (footprint.weights == 0u || !IS_SET(light)) {
        return vec3(0.0);
    }
    return unpack_light(light.at[footprint_pixel(footprint, findLSB(footprint.weights) / 8, width)]).rgb;
}

#endif
