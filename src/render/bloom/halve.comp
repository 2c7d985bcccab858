#include "gpu/pixel_pass.glsl"
#include "render/bloom/passes.h"
#include "render/pixel_grid.glsl"

PARAMETERS(BloomHalve);

void main() {
    const uvec2 size = coarser_grid(pass.grid, 2u).size;
    if (!inside(this_pixel(), size)) {
        return;
    }
    vec4 sum = vec4(0.0);
    [[unroll]] for (int number = 0; number < 16; ++number) {
        const ivec2 tap = ivec2(number % 4, number / 4);
        sum += pass.fine.at[tap_index(pass.grid, 2 * this_pixel() - 1 + tap)] * halving_weight(tap);
    }
    pass.coarse.at[pixel_index(this_pixel(), size)] = sum;
}
