#include "gpu/pixel_pass.glsl"
#include "render/raster/map.glsl"
#include "render/raster/passes.h"

PARAMETERS(RasterPyramid);

const int SIDE = 1 << PYRAMID_SHIFT;

void main() {
    const uvec2 size = pyramid_size(pass.map.size, pass.level);
    if (!inside(this_pixel(), size)) {
        return;
    }
    const uint finer = max(pass.level, 1u) - 1u;
    const uvec2 finer_size = pass.level == 0u ? pass.map.size : pyramid_size(pass.map.size, finer);
    const uint finer_start = pyramid_start(pass.map.size, finer);
    float farthest = 0.0;
    [[unroll]] for (int tap = 0; tap < SIDE * SIDE; ++tap) {
        const ivec2 texel = this_pixel() * SIDE + ivec2(tap % SIDE, tap / SIDE);
        const uint index = pixel_index(clamp_pixel(texel, finer_size), finer_size);
        farthest =
            max(farthest, pass.level == 0u ? visible_depth(pass.map, index) : pass.depths.at[finer_start + index]);
    }
    pass.depths.at[pyramid_start(pass.map.size, pass.level) + pixel_index(this_pixel(), size)] = farthest;
}
