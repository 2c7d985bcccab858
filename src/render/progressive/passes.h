#ifndef DAPPLE_RENDER_PROGRESSIVE_PASSES_H
#define DAPPLE_RENDER_PROGRESSIVE_PASSES_H

#include "gpu/shared.h"

SHARED_BEGIN

struct ProgressiveEnlarge {
    IN(vec4) small;
    OUT(vec4) large;
    uvec2 small_size;
    uvec2 size;
};

SHARED_END

#endif
