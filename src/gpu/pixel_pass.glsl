// A pass with one thread for each pixel. Threads outside the picture must do nothing.
#include "gpu/pixels.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

// The CPU device deals each core one run of groups. Rows of tiles come from the upper and the lower half in turn, so no
// core is left with all sky, or with the nearly empty second layer.
uvec2 this_tile() {
    const uint row = gl_WorkGroupID.y;
    return uvec2(gl_WorkGroupID.x, row / 2u + (row & 1u) * ((gl_NumWorkGroups.y + 1u) / 2u));
}

ivec2 this_pixel() {
    return ivec2(this_tile() * TILE_SIDE + gl_LocalInvocationID.xy);
}

// This thread's place in a list that is ordered tile by tile, so that neighbouring rays travel together.
uint tiled_index() {
    return (this_tile().y * gl_NumWorkGroups.x + this_tile().x) * (TILE_SIDE * TILE_SIDE) + gl_LocalInvocationIndex;
}
