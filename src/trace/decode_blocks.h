#ifndef DAPPLE_TRACE_DECODE_BLOCKS_H
#define DAPPLE_TRACE_DECODE_BLOCKS_H

#include "gpu/shared.h"

SHARED_BEGIN

struct DecodeBlocks {
    OUT(uint) texels;
    uvec2 size;
    uint image;
};

SHARED_END

#endif
