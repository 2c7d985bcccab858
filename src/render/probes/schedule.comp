// Lists the probes to update within the budget: urgent ones first, then the others in turn. A probe's place in the
// list comes from counting bits, so the choice repeats exactly.
#include "gpu/list_pass.glsl"
#include "render/probes/passes.h"

PARAMETERS(ProbesSchedule);

void main() {
    const uint word = thread_index();
    if (word >= pass.mask_count) {
        return;
    }
    uvec2 before = uvec2(0u);
    uvec2 totals = uvec2(0u);
    for (uint other = 0u; other < pass.mask_count; ++other) {
        const uvec2 counts = uvec2(bitCount(pass.masks.at[other]));
        before += other < word ? counts : uvec2(0u);
        totals += counts;
    }
    uvec2 taken;
    taken.x = min(totals.x, pass.budget - min(totals.y, pass.budget / 4u));
    taken.y = min(totals.y, pass.budget - taken.x);
    const uvec2 starts = uvec2(pass.cursor.at[0], pass.cursor.at[1]) % max(totals, 1u);

    [[unroll]] for (int kind = 0; kind < 2; ++kind) {
        uint rank = before[kind];
        for (uint bits = pass.masks.at[word][kind]; bits != 0u; bits &= bits - 1u, ++rank) {
            const uint turn = (rank + totals[kind] - starts[kind]) % totals[kind];
            if (turn < taken[kind]) {
                pass.slots.at[(kind == 0 ? 0u : taken.x) + turn] = word * 32u + uint(findLSB(bits));
            }
        }
        if (word == 0u) {
            pass.next_cursor.at[kind] = starts[kind] + taken[kind];
        }
    }
    if (word == 0u) {
        pass.ray_count.at[0] = (taken.x + taken.y) * pass.rays_per_probe;
    }
}
