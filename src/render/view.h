#ifndef DAPPLE_RENDER_VIEW_H
#define DAPPLE_RENDER_VIEW_H

#include "gpu/shared.h"

SHARED_BEGIN

const uint VIEW_ORTHOGRAPHIC = 1u;
const uint VIEW_BACKGROUND = 2u;      // Camera rays see `background` in place of the environment
const uint VIEW_HIDES_EMITTERS = 4u;  // They do not see the light of triangles that light samples aim at
const uint VIEW_PANORAMA = 8u;        // Equirectangular. Depth is then the distance from the camera

// A camera and the grid of pixels that it is sampled on.
struct View {
    vec3 origin;
    float near;
    mat3 axes;         // Right, down and forward
    vec2 half_extent;  // Of the picture: at a depth of 1, everywhere if orthographic, or in radians for a panorama
    vec2 center;       // Where lens shift has put the picture's middle, in the same units
    uvec2 size;
    vec2 jitter;  // From each pixel's centre to its ray
    vec3 background;
    uint flags;
};

// Keys for random numbers.
struct Moment {
    uint frame;
    uint seed;
};

SHARED_END

#endif
