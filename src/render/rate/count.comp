// Counts the sources before each tile.
#include "gpu/pixel_pass.glsl"
#include "render/rate/passes.h"

PARAMETERS(RateCount);

uint sources_in(uint column, uint row) {
    const ivec2 counts = bitCount(pass.masks.at[row * pass.tiles.x + column]);
    return uint(counts.x + counts.y);
}

void main() {
    if (!inside(this_pixel(), pass.tiles)) {
        return;
    }
    const uvec2 tile = uvec2(this_pixel());
    uint first = 0u;
    for (uint row = 0u; row < tile.y; ++row) {
        first += pass.row_counts.at[row];
    }
    for (uint column = 0u; column < tile.x; ++column) {
        first += sources_in(column, tile.y);
    }
    pass.firsts.at[pixel_index(this_pixel(), pass.tiles)] = first;
    if (tile == pass.tiles - 1u) {
        const uint count = first + sources_in(tile.x, tile.y);
        pass.count.at[0] = count;
        pass.bounce_count.at[0] = count * pass.bounce_rays;
    }
}
