#ifndef DAPPLE_RENDER_BLOOM_PASSES_H
#define DAPPLE_RENDER_BLOOM_PASSES_H

#include "render/pixel_grid.h"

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

SHARED_END

#endif
