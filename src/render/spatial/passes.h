#ifndef DAPPLE_RENDER_SPATIAL_PASSES_H
#define DAPPLE_RENDER_SPATIAL_PASSES_H

#include "render/compose/passes.h"
#include "render/view.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

struct SpatialUnpack {
    IN(uvec2) color;
    IN(uvec2) coverage;  // May be null
    OUT(vec4) picture;
    uvec2 size;
};

// A rank-1 lattice over the pixel: no two samples share a row or a column, which suits edges near either axis.
struct SamplePattern {
    uint count;
    uint stride;
};

SHARED_FUNCTION vec2 sample_place(SamplePattern pattern, uint number) {
    // Four points have no good lattice, but those of five without their first are the rotated grid.
    const uint row = pattern.count == 4u ? (2u * number + 2u) % 5u - 1u : number * pattern.stride % pattern.count;
    return (vec2(number, row) + 0.5f) / float(pattern.count);
}

// A pixel's rays follow one another, and the pixels go tile by tile.
struct SpatialAim {
    OUT(Ray) rays;
    View view;
    SamplePattern pattern;
    uint flags;
};

// VARIANT is as for Compose.
struct SpatialMultisample {
    WorldTables world;
    GBufferTable surfaces;
    LightingTable lighting;
    VolumeTable volume;
    IN(Hit) camera_hits;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(vec4) centers;
    OUT(vec4) picture;
    View view;
    uint samples;
    uint transparent;
};

const uint EDGE_LEFT = 1u;
const uint EDGE_TOP = 2u;

struct SpatialEdges {
    IN(vec4) picture;
    OUT(uint) edges;
    uvec2 size;
};

// Areas are four unorm8: what a pixel takes from its left neighbour and gives to it, and the same for the one above.
struct SpatialAreas {
    IN(uint) edges;
    OUT(uint) areas;
    uvec2 size;
};

struct SpatialBlend {
    IN(vec4) picture;
    IN(uint) areas;
    OUT(vec4) blended;
    uvec2 size;
};

// VARIANT is the axis.
struct SpatialResize {
    IN(vec4) picture;
    OUT(vec4) resized;
    uvec2 input_size;
    uvec2 size;
};

SHARED_END

#endif
