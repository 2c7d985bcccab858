#ifndef DAPPLE_RENDER_BLOOM_PASSES_H
#define DAPPLE_RENDER_BLOOM_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/pixel_grid.h"
#include "render/view.h"

SHARED_BEGIN

const uint BLOOM_FROM_PICTURE = 1u;  // A VARIANT

struct BloomHalve {
    IN(vec4) fine;
    OUT(vec4) coarse;
    PixelGrid grid;  // Of the fine picture
};

struct BloomMerge {
    IN(vec4) coarse;
    OUT(vec4) fine;
    PixelGrid grid;
    float coarse_share;
};

struct BloomSteady {
    IN(Motion) motions;
    IN(vec4) earlier;
    OUT(vec4) glow;
    View view;
    PixelGrid grid;
    float frames_ago;
};

SHARED_END

#endif
