#include "gpu/pixel_pass.glsl"
#include "render/rate/passes.h"

PARAMETERS(RateList);

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const uint donor = pass.slots.at[index];
    if (donor == ABSENT) {
        return;
    }
    const uint place = tiled_index_of(ivec2(donor % pass.size.x, donor / pass.size.x), pass.size);
    const uint tile = place / (TILE_SIDE * TILE_SIDE);
    const uint below = (1u << (place % 32u)) - 1u;
    const ivec2 before = bitCount(pass.masks.at[tile] & (place % 64u < 32u ? uvec2(below, 0u) : uvec2(~0u, below)));
    const uint slot = pass.firsts.at[tile] + uint(before.x + before.y);
    pass.slots.at[index] = slot;
    if (donor == index) {
        pass.pixels.at[slot] = index;
    }
}
