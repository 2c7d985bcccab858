#include "gpu/pixel_pass.glsl"
#include "render/bloom/passes.h"
#include "render/pixel_grid.glsl"

PARAMETERS(BloomHalve);

// Past the first level, where it costs little, a wider binomial kernel keeps a glow's shape as its light moves.
const int TAPS = VARIANT == BLOOM_FROM_PICTURE ? 4 : 6;

float weight_of(ivec2 tap) {
    const float wide[6] = {1.0, 5.0, 10.0, 10.0, 5.0, 1.0};
    return VARIANT == BLOOM_FROM_PICTURE ? halving_weight(tap) : wide[tap.x] * wide[tap.y] / 1024.0;
}

void main() {
    const uvec2 size = coarser_grid(pass.grid, 2u).size;
    if (!inside(this_pixel(), size)) {
        return;
    }
    vec4 sum = vec4(0.0);
    [[unroll]] for (int number = 0; number < TAPS * TAPS; ++number) {
        const ivec2 tap = ivec2(number % TAPS, number / TAPS);
        sum += pass.fine.at[tap_index(pass.grid, 2 * this_pixel() + 1 - TAPS / 2 + tap)] * weight_of(tap);
    }
    pass.coarse.at[pixel_index(this_pixel(), size)] = sum;
}
