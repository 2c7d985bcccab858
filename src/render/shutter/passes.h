#ifndef DAPPLE_RENDER_SHUTTER_PASSES_H
#define DAPPLE_RENDER_SHUTTER_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/pixel_grid.h"
#include "render/view.h"

SHARED_BEGIN

// A streak is the way that a surface travels while the shutter is open, in output pixels, centred on where it is seen.
struct Streak {
    uint way;  // Two half floats
    float inverse_depth;
};
BUFFER_OF(Streak, 8);

struct ShutterSurvey {
    IN(Guide) guides;
    IN(Motion) motions;
    OUT(Streak) streaks;
    OUT(uint) tiles;  // The longest streak that starts in each, by pack_way()
    View view;
    PixelGrid rendered;
    vec2 way_per_motion;
    float longest;
};

struct ShutterSpread {
    IN(uint) tiles;
    OUT(uint) crossing;  // The longest streak that reaches each tile
    PixelGrid grid;
    vec2 tile_extent;  // In output pixels
    int reach;         // In tiles
};

struct ShutterGather {
    IN(vec4) picture;
    IN(Streak) streaks;
    IN(uint) crossing;
    OUT(vec4) blurred;
    PixelGrid grid;
    PixelGrid rendered;
};

SHARED_END

#endif
