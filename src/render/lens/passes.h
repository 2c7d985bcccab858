// A blur is the radius of a surface's circle of confusion, in output pixels: below 0 if it is nearer than the focus.
// So of two surfaces, the one with the lower blur is in front.
#ifndef DAPPLE_RENDER_LENS_PASSES_H
#define DAPPLE_RENDER_LENS_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/pixel_grid.h"

SHARED_BEGIN

const int FOCUS_POINTS_ACROSS = 5;

// A level of the pyramid takes over from the one before as blurs grow from 3 / sqrt(2) to 3 of its texels.
const float LEVEL_BEGINS = 2.1213f;
const float LEVEL_TAKES_ALL = 3.0f;
const uint LENS_LEVELS = 6u;
const float WIDEST_BLUR = 128.0f;

// Soft texels carry light this much further than its circle of confusion.
const float LENS_OVERREACH = 1.4f;

// A texel of the pyramid. It keeps what is near apart from what is far, so that neither lends the other its colour.
struct LensPatch {
    vec4 near_color;
    vec4 far_color;
    vec2 blurs;
    float far_share;  // 0 where all of it is blurred alike
    float unused;
};
BUFFER_OF(LensPatch, 16);

struct LensTile {
    uint sizes;     // A bit for each half octave of blur that occurs: 16 before the focus, then 16 beyond it
    uint nearness;  // WIDEST_BLUR less the lowest blur, as a float's bits
};
BUFFER_OF(LensTile, 8);

// Level 0, which is the picture itself.
struct LensPicture {
    IN(vec4) colors;
    IN(float) blurs;
    PixelGrid grid;
    uint unused;
};

struct LensFocus {
    IN(Guide) guides;
    OUT(float) inverse_focus;
    uvec2 size;
    float spacing;  // Of the points that are read, in pixels
    float share;    // Of the way from the last focus to this one
};

struct LensMeasure {
    IN(Guide) guides;
    IN(Motion) motions;
    IN(float) inverse_focus;
    IN(float) earlier_depths;  // Or null
    OUT(float) depths;         // Inverse. Beside an edge it fades from the foreground's to the background's
    OUT(float) blurs;
    OUT(LensTile) tiles;
    PixelGrid grid;
    PixelGrid rendered;
    vec2 jitter;
    float blur_per_dioptre;
    float widest;
};

struct LensSpread {
    IN(LensTile) tiles;
    OUT(LensTile) reaching;
    PixelGrid grid;
    int reach;  // In tiles
};

const uint LENS_FROM_PICTURE = 1u;  // A VARIANT

struct LensHalve {
    LensPicture picture;
    OUT(LensPatch) patches;
    PixelGrid grid;  // Of the finer level
    uint fine_start;
    uint coarse_start;
};

const uint LENS_AT_HALF_SIZE = 1u;  // A VARIANT

struct LensGather {
    LensPicture picture;
    IN(LensPatch) patches;
    IN(LensTile) reaching;
    IN(vec4) halved;  // What the pass at half size found
    OUT(vec4) blurred;
    uint starts[LENS_LEVELS];  // Of each level among the patches
    int levels;
};

SHARED_END

#endif
