#ifndef DAPPLE_RENDER_DEBUG_COLORS_GLSL
#define DAPPLE_RENDER_DEBUG_COLORS_GLSL

#include "gpu/pixels.glsl"

// The pixel of the rendered grid under a pixel of the output. Data is never blended.
ivec2 sampled_pixel(ivec2 pixel, uvec2 grid, uvec2 size) {
    return ivec2((2u * uvec2(pixel) + 1u) * grid / (2u * size));
}

// The linear colour that is displayed as this one.
vec3 displayed_as(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

// From black through blue, red and yellow to white, ever brighter.
vec3 heat(float share) {
    const vec3 stops[5] = {vec3(0.0), vec3(0.2, 0.2, 0.8), vec3(0.9, 0.2, 0.3), vec3(1.0, 0.8, 0.1), vec3(1.0)};
    const float place = 4.0 * clamp(share, 0.0, 1.0);
    const int below = min(int(place), 3);
    return mix(stops[below], stops[below + 1], place - float(below));
}

// Enough shading to tell shapes apart under a flat colour.
float relief(vec3 normal, vec3 toward_viewer) {
    return 0.45 + 0.35 * abs(dot(normal, toward_viewer)) + 0.2 * dot(normal, vec3(0.36, 0.8, 0.48));
}

#endif
