#ifndef DAPPLE_RENDER_DISPLAY_PASSES_H
#define DAPPLE_RENDER_DISPLAY_PASSES_H

#include "render/pixel_grid.h"

SHARED_BEGIN

// The histogram of log2(luminance) runs from starlight to beyond the sun's disc.
const uint METER_BINS = 256u;
const float METER_DARKEST = -30.0f;
const float METER_BINS_PER_STOP = 4.0f;

struct DisplayMeter {
    IN(vec4) picture;
    OUT(uint) histogram;
    uvec2 size;
    uvec2 grid;  // Of the places that are read
};

struct DisplayAdapt {
    IN(uint) histogram;
    OUT(float) value;
    OUT(float) factor;
    float share;  // Of the way from the last exposure value to the metered one
    float least_value;
    float most_value;
    float added_stops;
};

// VARIANT is the ToneCurve.
struct DisplayToneMap {
    IN(vec4) picture;
    IN(vec4) glow;  // At half size, or null
    IN(float) exposure;
    IN(uint) overlay;  // Or null
    OUT(uint) pixels;
    PixelGrid grid;
    mat3 balance;
    float sharpening;
    float glow_share;
    float grain;
    uvec2 grain_key;
    uint dithers;
};

SHARED_END

#endif
