#ifndef DAPPLE_GPU_PIXELS_GLSL
#define DAPPLE_GPU_PIXELS_GLSL

#include "gpu/shared.h"

bool inside(ivec2 pixel, uvec2 size) {
    return all(lessThan(uvec2(pixel), size));
}

ivec2 clamp_pixel(ivec2 pixel, uvec2 size) {
    return clamp(pixel, ivec2(0), ivec2(size) - 1);
}

// Pictures are buffers, top row first.
uint pixel_index(ivec2 pixel, uvec2 size) {
    return uint(pixel.y) * size.x + uint(pixel.x);
}

// The pixel at a place in a list that is ordered tile by tile.
ivec2 tiled_pixel(uint index, uvec2 size) {
    const uint tiles_across = (size.x + TILE_SIDE - 1u) / TILE_SIDE;
    const uint tile = index / (TILE_SIDE * TILE_SIDE);
    const uvec2 within = uvec2(index, index / TILE_SIDE) % TILE_SIDE;
    return ivec2(uvec2(tile % tiles_across, tile / tiles_across) * TILE_SIDE + within);
}

uint tiled_index_of(ivec2 pixel, uvec2 size) {
    const uvec2 tile = uvec2(pixel) / TILE_SIDE;
    const uvec2 within = uvec2(pixel) % TILE_SIDE;
    return ((tile.y * ((size.x + TILE_SIDE - 1u) / TILE_SIDE) + tile.x) * TILE_SIDE + within.y) * TILE_SIDE + within.x;
}

#endif
