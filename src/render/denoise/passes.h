#ifndef DAPPLE_RENDER_DENOISE_PASSES_H
#define DAPPLE_RENDER_DENOISE_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"

SHARED_BEGIN

// Where a pixel's history is: a block of 2x2 pixels of the last frame.
struct Footprint {
    uint corner;   // The index of the block's first pixel. Only pixels that have a weight are in the picture
    uint weights;  // Four unorm8; 0 where the surface has just come into view
};
BUFFER_OF(Footprint, 8);

const uint DENOISE_GLOSSY = 1u;  // A VARIANT

struct DenoiseReproject {
    Surfaces surfaces;
    IN(Guide) previous_guides;
    IN(float) distances;  // Glossy only: to what is reflected
    OUT(Footprint) footprints;
    View view;
    View previous_view;
};

// A history is two buffers. `light` has the mean colour and the root mean square luminance, by pack_light().
// `trend` has the number of frames in its low byte, and above it a float: the luminance of the last few frames.
struct DenoiseAccumulate {
    Surfaces surfaces;
    IN(uvec2) noisy;
    IN(Footprint) footprints;
    IN(uvec2) previous_light;
    IN(uint) previous_trend;
    IN(float) changes;  // For each tile, from 0 to 1. Null while nothing in the scene moves
    OUT(uvec2) light;
    OUT(uint) trend;
    OUT(uvec2) estimate;  // The mean colour and its standard error
    float still_frames;
    float moving_frames;
    float least_variance;
    uint frame;
};

// Sums over a tile: the recent luminance less the mean, the samples' variance, and the mean.
struct DenoiseSumTiles {
    IN(uvec2) light;
    IN(uint) trend;
    OUT(vec3) sums;
    uvec2 size;
};

struct DenoiseFindChanges {
    IN(vec3) sums;
    OUT(float) changes;
    uvec2 tiles;
};

struct DenoiseFilter {
    Surfaces surfaces;
    IN(uvec2) estimate;
    OUT(uvec2) filtered;
    int step;
    float tolerance;  // In standard errors
    float normal_strictness;
    float plane_tolerance;
    float slope_tolerance;
};

SHARED_END

#endif
