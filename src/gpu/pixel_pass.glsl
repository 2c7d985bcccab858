// A pass with one thread for each pixel. Threads outside the picture must do nothing.
#include "gpu/shared.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

ivec2 this_pixel() {
    return ivec2(gl_GlobalInvocationID.xy);
}

bool inside(ivec2 pixel, uvec2 size) {
    return all(lessThan(uvec2(pixel), size));
}

// Pictures are buffers, top row first.
uint pixel_index(ivec2 pixel, uvec2 size) {
    return uint(pixel.y) * size.x + uint(pixel.x);
}

// This thread's place in a list that is ordered tile by tile, so that neighbouring rays travel together.
uint tiled_index() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * (TILE_SIDE * TILE_SIDE) +
           gl_LocalInvocationIndex;
}
