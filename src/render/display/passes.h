#ifndef DAPPLE_RENDER_DISPLAY_PASSES_H
#define DAPPLE_RENDER_DISPLAY_PASSES_H

#include "gpu/shared.h"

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
    OUT(float) stops;
    float share;  // Of the way from the last exposure to the metered one
};

// VARIANT is the ToneCurve.
struct DisplayToneMap {
    IN(vec4) picture;
    IN(float) stops;
    OUT(uint) pixels;
    uvec2 size;
    float added_stops;
};

SHARED_END

#endif
