#ifndef DAPPLE_GPU_COUNT_GROUPS_H
#define DAPPLE_GPU_COUNT_GROUPS_H

#include "gpu/shared.h"

SHARED_BEGIN

struct CountGroups {
    IN(uint) count;
    OUT(uvec3) groups;
    uint group_size;
    uint least;
};

SHARED_FUNCTION uvec3 groups_for(uint count, uint group_size) {
    const uint groups = (count + group_size - 1u) / group_size;
    return uvec3(groups < GROUPS_PER_ROW ? groups : GROUPS_PER_ROW, (groups + GROUPS_PER_ROW - 1u) / GROUPS_PER_ROW,
                 1u);
}

SHARED_END

#endif
