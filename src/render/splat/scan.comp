// One group. Every sum is taken in a fixed order, so the result repeats exactly.
#include "render/splat/passes.h"

layout(local_size_x = SPLAT_SCAN_THREADS) in;
PARAMETERS(SplatScan);

const uint BATCH = 16u;  // Loads that are in flight together

shared float run_sums[SPLAT_SCAN_THREADS];

void main() {
    const uint run = gl_LocalInvocationIndex;
    const uint end = min((run + 1u) * pass.run_length, pass.count);
    float sum = 0.0;
    for (uint first = run * pass.run_length; first < end; first += BATCH) {
        float weights[BATCH];
        [[unroll]] for (uint entry = 0u; entry < BATCH; ++entry) { weights[entry] = pass.weights.at[first + entry]; }
        [[unroll]] for (uint entry = 0u; entry < BATCH; ++entry) {
            sum += weights[entry];
            pass.weights.at[first + entry] = sum;
        }
    }
    run_sums[run] = sum;
    barrier();
    precise float before = 0.0;
    for (uint other = 0u; other < run; ++other) {
        before += run_sums[other];
    }
    pass.run_starts.at[run] = before;
    if (run + 1u == SPLAT_SCAN_THREADS) {
        pass.run_starts.at[SPLAT_SCAN_THREADS] = before + sum;
    }
}
