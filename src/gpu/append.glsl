#ifndef DAPPLE_GPU_APPEND_GLSL
#define DAPPLE_GPU_APPEND_GLSL

#include "gpu/shared.h"

// Claims a slot of a list for each thread that calls it, with one atomic for the subgroup.
// The order varies from run to run, so nothing may depend on a slot's number.
uint append_slot(OUT(uint) count) {
    const uvec4 callers = subgroupBallot(true);
    uint first = 0u;
    if (subgroupElect()) {
        first = atomicAdd(count.at[0], subgroupBallotBitCount(callers));
    }
    return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(callers);
}

#endif
