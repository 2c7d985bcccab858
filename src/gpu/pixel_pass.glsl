// A pass with one thread for each pixel. Threads outside the picture must do nothing.
#include "gpu/pixels.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

ivec2 this_pixel() {
    return ivec2(gl_GlobalInvocationID.xy);
}

// This thread's place in a list that is ordered tile by tile, so that neighbouring rays travel together.
uint tiled_index() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * (TILE_SIDE * TILE_SIDE) +
           gl_LocalInvocationIndex;
}
