#include "gpu/pixel_pass.glsl"
#include "render/display/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(DisplayMeter);

void main() {
    if (!inside(this_pixel(), pass.grid)) {
        return;
    }
    const vec2 place = (vec2(this_pixel()) + 0.5) / vec2(pass.grid);
    const float light = luminance(pass.picture.at[pixel_index(ivec2(place * vec2(pass.size)), pass.size)].rgb);
    if (light > 0.0) {
        const float bin = clamp((log2(light) - METER_DARKEST) * METER_BINS_PER_STOP, 0.0, float(METER_BINS) - 1.001);
        const uint weight =
            uint(mix(64.0, 16.0, min(2.0 * distance(place, vec2(0.5)), 1.0)));  // The centre counts most
        const uint upper = uint(fract(bin) * float(weight) + 0.5);
        atomicAdd(pass.histogram.at[uint(bin)], weight - upper);
        atomicAdd(pass.histogram.at[uint(bin) + 1u], upper);
    }
}
