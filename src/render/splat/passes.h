// Multiresolution splatting (Nichols and Wyman 2009).
#ifndef DAPPLE_RENDER_SPLAT_PASSES_H
#define DAPPLE_RENDER_SPLAT_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/light_map/passes.h"
#include "render/view.h"

SHARED_BEGIN

// A cell of a light map has this many texels a side.
const uint SPLAT_CELL_SIDE = 4u;

// How much a cell matters is judged at a grid of this many of the camera's pixels a side.
const uint SPLAT_SURVEY_SIDE = 8u;
const uint SPLAT_SURVEY = SPLAT_SURVEY_SIDE * SPLAT_SURVEY_SIDE;

const uint SPLAT_SCAN_THREADS = 128u;
const uint MOST_SPLAT_LEVELS = 5u;

struct SurveyedPoint {
    vec3 point;
    float blur;  // The square of the distance that it stands for. 0 if there is no surface
    vec3 normal;
    float unused;
};
BUFFER_OF(SurveyedPoint, 16);

// Lit patches taken together: a cell, or a virtual light.
struct VirtualLight {
    vec3 position;
    float softness;   // Added to the square of a distance, as for a disc of its size
    vec3 normal;      // The mean, so shorter than 1 unless they are flat
    float relevance;  // The mean irradiance that a unit of its flux gives to what the camera sees
    vec3 diffuse;     // Flux
    float sharpness;
    vec3 glossy;
    float glossy_peak;  // Intensity for each unit of flux
    vec3 lobe;          // The mean direction of the glossy flux
    float least;        // Irradiance, at which its volume ends
    vec3 unused;
    float flatness;  // The normal's length
};
BUFFER_OF(VirtualLight, 16);

struct SplatSurvey {
    GBufferTable surfaces;
    OUT(SurveyedPoint) points;
    uvec2 size;  // Of the first layer
};

// Cells are listed along a Hilbert curve, so that each run of them lies together.
struct SplatCells {
    IN(LightTexel) texels;
    IN(SurveyedPoint) survey;
    OUT(VirtualLight) cells;
    OUT(float) weights;
    uint side;
    uint count;
};

// Turns the weights into running sums within each run, and gives the sum before each run and after the last.
struct SplatScan {
    OUT(float) weights;
    OUT(float) run_starts;
    uint run_length;
    uint count;
};

struct SplatMerge {
    IN(VirtualLight) cells;
    IN(float) sums;
    IN(float) run_starts;
    OUT(VirtualLight) lights;
    uint run_length;
    uint count;
    uint light_count;
    float cutoff;
};

// A square of pixels, 2^level a side, for each level from 1.
struct SplatNode {
    vec3 point;
    uint normal;  // NO_DIRECTION unless it is one smooth surface
};
BUFFER_OF(SplatNode, 16);

// An entry of the list of what is lit: the level, and below it the index of a pixel or node.
const uint SPLAT_LEVEL_SHIFT = 29u;

SHARED_FUNCTION uvec2 splat_level_size(uvec2 size, uint level) {
    return ((size - 1u) >> level) + 1u;
}

// Among the nodes.
SHARED_FUNCTION uint splat_level_start(uvec2 size, uint level) {
    uint start = 0u;
    for (uint finer = 1u; finer < level; ++finer) {
        start += splat_level_size(size, finer).x * splat_level_size(size, finer).y;
    }
    return start;
}

// A VARIANT of the passes that work on one level: it, or the one that they read, is the G-buffer's own.
const uint SPLAT_PIXELS = 1u;

struct SplatPyramid {
    GBufferTable surfaces;
    OUT(SplatNode) nodes;
    OUT(uint) count;
    OUT(uint) list;
    View view;
    uint level;
    uint top_level;
};

struct SplatLight {
    GBufferTable surfaces;
    IN(SplatNode) nodes;
    IN(uint) count;
    IN(uint) list;
    IN(VirtualLight) lights;
    OUT(uvec4) node_light;  // By pack_light(), and three half floats: see NodeLight
    OUT(uvec2) pixel_light;
    uint light_count;
};

struct SplatUpsample {
    GBufferTable surfaces;
    IN(SplatNode) nodes;
    OUT(uvec4) node_light;
    OUT(uvec2) pixel_light;
    View view;
    uint level;  // That is filled in, from the next
};

SHARED_END

#endif
