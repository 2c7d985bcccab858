#ifndef DAPPLE_RENDER_RATE_SOURCES_GLSL
#define DAPPLE_RENDER_RATE_SOURCES_GLSL

#include "render/rate/passes.h"

ivec2 source_pixel(SourceTable sources, uint slot, uvec2 size) {
    const uint index = sources.pixels.at[slot];
    return ivec2(index % size.x, index / size.x);
}

#endif
