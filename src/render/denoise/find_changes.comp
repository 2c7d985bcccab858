// A change that is lost in one pixel's noise stands out over a tile, or over nine.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"

PARAMETERS(DenoiseFindChanges);

const float UNNOTICED_SHARE = 0.01;

float standard_errors(vec3 sums) {
    const float floor = UNNOTICED_SHARE * sums.z;
    return abs(sums.x) * inversesqrt(sums.y * TREND_RATE / (2.0 - TREND_RATE) + floor * floor + 1e-36);
}

void main() {
    if (!inside(this_pixel(), pass.tiles)) {
        return;
    }
    vec3 around = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        around +=
            pass.sums.at[pixel_index(clamp_pixel(this_pixel() + ivec2(tap % 3, tap / 3) - 1, pass.tiles), pass.tiles)];
    }
    const uint index = pixel_index(this_pixel(), pass.tiles);
    pass.changes.at[index] = smoothstep(1.5, 3.5, max(standard_errors(pass.sums.at[index]), standard_errors(around)));
}
