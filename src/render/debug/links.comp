// Which link of the chain answered the first diffuse ray that each pixel uses.
#include "gpu/list_pass.glsl"
#include "render/debug/passes.h"
#include "render/gather/gather.glsl"

PARAMETERS(DebugLinks);

uint link_of(uint ray) {
    if (IS_SET(pass.marched) && pass.marched.at[ray] != ABSENT) {
        return CHAIN_SCREEN_MARCH;
    }
    const float reach = pass.rays.at[ray].reach;
    if (pass.hits.at[ray].instance == ABSENT) {
        return reach == 0.0 ? CHAIN_NO_RAY : (reach == UNLIMITED_REACH ? CHAIN_SKY : CHAIN_PROBE_IN_AIR);
    }
    const HitLight hit = pass.gathered.hits.at[ray];
    if (hit.probe == ABSENT) {
        return hit.indirect.x == LIT_BY_SCREEN ? CHAIN_SCREEN_LIGHT : CHAIN_HIT_ALONE;
    }
    const bool has_probe = (hit.probe & PROBE_IS_EMPTY) == 0u && sees_probe(pass.gathered, pass.gathered.slots.at[ray]);
    return has_probe ? CHAIN_HIT_AND_PROBE : CHAIN_HIT_ALONE;
}

void main() {
    if (thread_index() < pass.pixels) {
        const uint slot = pass.sources.slots.at[thread_index()];
        pass.links.at[thread_index()] = slot == ABSENT ? CHAIN_NO_RAY : link_of(slot * pass.rays_per_source);
    }
}
