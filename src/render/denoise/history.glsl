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

// Black if there is none.
vec3 light_in_history(IN(uvec2) light, Ancestor ancestor) {
    return ancestor.pixel == ABSENT || !IS_SET(light) ? vec3(0.0) : unpack_light(light.at[ancestor.pixel]).rgb;
}

#endif
