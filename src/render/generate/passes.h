#ifndef DAPPLE_RENDER_GENERATE_PASSES_H
#define DAPPLE_RENDER_GENERATE_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"

SHARED_BEGIN

// A claim says which of the later frame's pixels is seen in a pixel half a frame earlier: its nearness above the
// offset to it, so that the greatest claim is the one in front. 0 is no claim.
const uint CLAIM_OFFSET_BITS = 9u;
const int CLAIM_REACH = 255;

struct GenerateClaim {
    IN(Guide) guides;
    IN(Motion) motions;
    OUT(uint) claims;
    View view;
};

struct GenerateBlend {
    IN(uint) claims;
    IN(Guide) guides;
    IN(Motion) motions;
    IN(Guide) earlier_guides;
    IN(vec4) earlier;
    IN(vec4) later;
    OUT(vec4) between;
    View view;
    uvec2 earlier_rendered;
    uvec2 size;
};

SHARED_END

#endif
