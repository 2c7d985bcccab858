// Counts the rays of a queue that are not skipped. Each thread looks at one ray for a whole stretch of the queue.
#include "gpu/list_pass.glsl"
#include "trace/count_rays.h"

PARAMETERS(CountRays);

void main() {
    const uint count = min(pass.count.at[0], pass.capacity);
    const uint stride = (count + COUNTED_RAYS - 1u) / COUNTED_RAYS;
    const uint first = thread_index() * stride;
    uint traced = 0u;
    if (first < count) {
        const uint stretch = min(stride, count - first);
        const uint chosen = (thread_index() * 0x9E3779B9u >> 8u) % stretch;
        traced = pass.rays.at[first + chosen].reach > 0.0 ? stretch : 0u;
    }
    traced = subgroupAdd(traced);
    if (subgroupElect()) {
        atomicAdd(pass.tallies.at[pass.tally], traced);
    }
}
