#ifndef DAPPLE_RENDER_PIXEL_GRID_GLSL
#define DAPPLE_RENDER_PIXEL_GRID_GLSL

#include "gpu/pixels.glsl"
#include "render/gbuffer/surfaces.h"
#include "render/pixel_grid.h"

// The index of a pixel, which may lie beyond an edge.
uint tap_index(PixelGrid grid, ivec2 pixel) {
    const int width = int(grid.size.x * grid.wraps);
    pixel.x += pixel.x < 0 ? width : (pixel.x >= width ? -width : 0);
    return pixel_index(clamp_pixel(pixel, grid.size), grid.size);
}

// The weight of one of the 4 x 4 pixels that a pixel of a halved picture is made from. Unlike a box of 2 x 2, this
// tent keeps where a small light is, so its blur glides and does not jump.
float halving_weight(ivec2 tap) {
    return (tap.x == 0 || tap.x == 3 ? 0.125 : 0.375) * (tap.y == 0 || tap.y == 3 ? 0.125 : 0.375);
}

vec4 bilinear_at(IN(vec4) pixels, PixelGrid grid, ivec2 corner, vec2 blend) {
    return mix(mix(pixels.at[tap_index(grid, corner)], pixels.at[tap_index(grid, corner + ivec2(1, 0))], blend.x),
               mix(pixels.at[tap_index(grid, corner + ivec2(0, 1))], pixels.at[tap_index(grid, corner + 1)], blend.x),
               blend.y);
}

// A halved picture, at a pixel of the whole one.
vec4 doubled_at(IN(vec4) halved, PixelGrid grid, ivec2 pixel) {
    return bilinear_at(halved, grid, (pixel - 1) >> 1, 0.75 - 0.5 * vec2(pixel & 1));
}

// The index of the nearest surface at or beside a pixel. A smoothed edge holds some of the foreground's colour even
// where this frame's ray missed it, so it must be blurred as the foreground is.
uint nearest_around(IN(Guide) guides, PixelGrid grid, ivec2 pixel) {
    const ivec2 beside[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    uint nearest = tap_index(grid, pixel);
    float inverse_depth = guides.at[nearest].inverse_depth;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const uint index = tap_index(grid, pixel + beside[tap]);
        const float other = guides.at[index].inverse_depth;
        nearest = other > inverse_depth ? index : nearest;
        inverse_depth = max(other, inverse_depth);
    }
    return nearest;
}

#endif
