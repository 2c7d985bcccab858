// What the rasteriser draws: one or more views of one size, stacked in a buffer.
#ifndef DAPPLE_RENDER_RASTER_MAP_H
#define DAPPLE_RENDER_RASTER_MAP_H

#include "trace/ray.h"

SHARED_BEGIN

// A projection onto texels, each of which is sampled at its centre.
struct MapView {
    vec3 origin;
    float near;
    mat3 axes;  // Right, down and forward
    uint orthographic;
    vec2 scale;  // Texels for each metre, or, in perspective, for each metre at a depth of 1
    vec2 offset;
};
BUFFER_OF(MapView, 8);

// A texel of a map of depths is a float's bits. One of a visibility buffer is two words, read as one number: from the
// top, DEPTH_BITS or fewer of the depth, and then the instance and the triangle. So the least is the nearest, and two
// triangles at one depth are settled alike in every run. All bits are set where nothing was drawn.
const uint DEPTH_BITS = 28u;
const uint LEAST_DEPTH = 96u << 23u;  // 2^-31 as a float, which leaves five bits of exponent up to 1

struct MapTable {
    IN(MapView) views;
    IN(uint) texels;
    uvec2 size;
    float depth_scale;  // Takes every depth to below 1
    uint triangle_bits;
    uint id_bits;  // Of the instance and the triangle together: at least 64 - DEPTH_BITS
    uint view_count;
};

// The faces of a cube look toward +X, -X, +Y, -Y, +Z and -Z.
const uint CUBE_FACES = 6u;

SHARED_END

#endif
