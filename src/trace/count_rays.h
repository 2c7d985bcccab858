#ifndef DAPPLE_TRACE_COUNT_RAYS_H
#define DAPPLE_TRACE_COUNT_RAYS_H

#include "trace/ray.h"

SHARED_BEGIN

// A longer queue is sampled, which is within 1.6% of its length nineteen times in twenty.
const uint COUNTED_RAYS = 4096u;

struct CountRays {
    IN(Ray) rays;
    IN(uint) count;
    OUT(uint) tallies;
    uint tally;
    uint capacity;
};

SHARED_END

#endif
