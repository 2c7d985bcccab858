// Doubles a level and mixes it into the next finer. The binomial kernel is close enough to a Gaussian to be round.
#include "gpu/pixel_pass.glsl"
#include "render/bloom/passes.h"
#include "render/pixel_grid.glsl"

PARAMETERS(BloomMerge);

vec3 weights_for(int coordinate) {
    return (coordinate % 2 == 0 ? vec3(5.0, 10.0, 1.0) : vec3(1.0, 10.0, 5.0)) / 16.0;
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.grid.size)) {
        return;
    }
    const vec3 across = weights_for(pixel.x);
    const vec3 down = weights_for(pixel.y);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int number = 0; number < 9; ++number) {
        const ivec2 tap = ivec2(number % 3, number / 3);
        sum +=
            pass.coarse.at[tap_index(coarser_grid(pass.grid, 2u), pixel / 2 - 1 + tap)] * (across[tap.x] * down[tap.y]);
    }
    const uint index = pixel_index(pixel, pass.grid.size);
    pass.fine.at[index] = pass.fine.at[index] * (1.0 - pass.coarse_share) + sum * pass.coarse_share;
}
