#ifndef DAPPLE_GEOMETRY_SCATTER_H
#define DAPPLE_GEOMETRY_SCATTER_H

#include "gpu/shared.h"

SHARED_BEGIN

struct ScatterEntries {
    IN(uint) indices;
    IN(uvec4) values;
    OUT(uvec4) target;
    uint first;  // Added to each index
    uint rows_per_entry;
    uint rows;
};

SHARED_END

#endif
