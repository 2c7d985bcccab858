// Empties the probes that have scrolled away or fallen out of use, and sorts the rest by how urgent they are.
#include "gpu/list_pass.glsl"
#include "render/probes/passes.h"
#include "render/probes/probes.glsl"
#include "shading/random.glsl"

PARAMETERS(ProbesSort);

void main() {
    const uint slot = thread_index();
    if (slot >= CASCADES * pass.resolution * pass.resolution * pass.resolution) {
        return;
    }
    const uvec4 probe = uvec4(probe_in_slot(pass.grid.at[0], pass.resolution, slot));
    const uint key = scramble(probe.x, scramble(probe.y, scramble(probe.z, probe.w)));
    if (pass.keys.at[slot] != key) {
        pass.keys.at[slot] = key;
        pass.asked_at.at[slot] = 0u;
    }
    const uint asked_at = pass.asked_at.at[slot];
    if (asked_at == 0u || pass.round - asked_at > PROBE_LIFETIME) {
        pass.updates.at[slot] = 0u;
    } else if (pass.updates.at[slot] < 2u) {
        atomicOr(pass.masks.at[slot / 32u].x, 1u << (slot % 32u));
    } else {
        atomicOr(pass.masks.at[slot / 32u].y, 1u << (slot % 32u));
    }
}
