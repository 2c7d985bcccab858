#include "render/pixel_grid.glsl"
#include "render/shutter/passes.h"

const float LENGTH_STEPS = 32.0;  // In a pixel

// How many pixels a way passes. Up to 1, it stays within its own.
float pixels_along(vec2 way) {
    return max(abs(way.x), abs(way.y));
}

// The longer way packs to the larger number, and one that blurs nothing to 0. Forward and back are the same.
uint pack_way(vec2 way) {
    if (pixels_along(way) <= 1.0) {
        return 0u;
    }
    const float across = (way.y < 0.0 ? -way.x : way.x) / (abs(way.x) + abs(way.y));
    return (uint(ceil(length(way) * LENGTH_STEPS)) << 16u) | packSnorm2x16(vec2(across, 0.0));
}

vec2 unpack_way(uint bits) {
    const float across = unpackSnorm2x16(bits).x;
    return normalize(vec2(across, 1.0 - abs(across))) * (float(bits >> 16u) / LENGTH_STEPS);
}
