#ifndef DAPPLE_RENDER_RATE_PASSES_H
#define DAPPLE_RENDER_RATE_PASSES_H

#include "render/denoise/passes.h"

SHARED_BEGIN

struct SourceTable {
    IN(uint) pixels;  // For each source, the index of its pixel
    IN(uint) slots;   // For each pixel, the source whose rays it uses, or ABSENT
    IN(uint) count;
};

// VARIANTs of RateChoose
const uint RATE_FULL = 0u;
const uint RATE_VARIABLE = 1u;
const uint RATE_HALF = 2u;

struct RateChoose {
    GBufferTable surfaces;
    IN(Ancestor) ancestors;
    IN(uint) rates;
    OUT(uint) donors;      // For each pixel, the index of the pixel whose rays it uses, or ABSENT
    OUT(uint) masks;       // Two for each tile: a bit for each source
    OUT(uint) row_counts;  // Of sources, for each row of tiles
    uint frame;
    float glossy_roughness;
};

struct RateCount {
    IN(uvec2) masks;
    IN(uint) row_counts;
    OUT(uint) firsts;  // Each tile's first slot
    OUT(uint) count;
    OUT(uint) bounce_count;
    uvec2 tiles;
    uint bounce_rays;
};

struct RateList {
    IN(uvec2) masks;
    IN(uint) firsts;
    OUT(uint) slots;  // The donors, on entry
    OUT(uint) pixels;
    uvec2 size;
};

// The log-average brightness of a frame is summed in whole steps of this many to a stop, upward from the darkest.
const float RATE_STEPS_PER_STOP = 16.0f;
const float RATE_DARKEST_STOP = -60.0f;

struct RateSurvey {
    GBufferTable surfaces;
    IN(uvec2) color;
    IN(uvec2) direct;  // These three may be null
    IN(uvec2) bounce;
    IN(uvec2) specular;
    OUT(vec2) tiles;   // Brightness, and how much of it varies with the light that rays find
    OUT(uint) totals;  // The sum of the tiles' brightness in steps, and their number
    uint layer_height;
};

struct RateDecide {
    GBufferTable surfaces;
    IN(Ancestor) ancestors;
    IN(vec2) previous_tiles;
    IN(uint) previous_totals;
    OUT(uint) rates;  // For each tile, the side of the square of pixels that shares rays
    uvec2 previous_size;
    float tolerance;  // As a share of the display's range
};

SHARED_END

#endif
