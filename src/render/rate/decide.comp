#include "gpu/pixel_pass.glsl"
#include "render/rate/passes.h"

PARAMETERS(RateDecide);

const float MIDDLE_GREY = 0.18;

// At this many pixels a frame, the eye misses twice as much.
const float BLURRING_SPEED = 16.0;

// How much a change of radiance shows, on a display exposed for the frame's log-average: the slope of
// sqrt(x / (1 + x)), with a toe, below which the display hides everything.
float visibility(float brightness) {
    const float stops = float(pass.previous_totals.at[0]) / max(float(pass.previous_totals.at[1]), 1.0);
    const float exposure = MIDDLE_GREY * exp2(-stops / RATE_STEPS_PER_STOP - RATE_DARKEST_STOP);
    const float shown = brightness * exposure + 0.02;
    return 0.5 * exposure * inversesqrt(shown * (1.0 + shown)) / (1.0 + shown);
}

void main() {
    const uvec2 size = pass.surfaces.size;
    const uvec2 tiles = (size + TILE_SIDE - 1u) / TILE_SIDE;
    if (!inside(this_pixel(), tiles)) {
        return;
    }
    const uvec2 previous_tiles = (pass.previous_size + TILE_SIDE - 1u) / TILE_SIDE;
    float error = -1.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 pixel = clamp_pixel(this_pixel() * int(TILE_SIDE) + 2 + 3 * ivec2(tap & 1, tap >> 1), size);
        const uint earlier = pass.ancestors.at[pixel_index(pixel, size)].pixel;
        if (earlier != ABSENT) {
            const uvec2 tile = uvec2(earlier % pass.previous_size.x, earlier / pass.previous_size.x) / TILE_SIDE;
            const vec2 surveyed = pass.previous_tiles.at[pixel_index(ivec2(tile), previous_tiles)];
            const float speed = length(pass.surfaces.motions.at[pixel_index(pixel, size)].offset);
            error = max(error, surveyed.y * visibility(surveyed.x) / (1.0 + speed / BLURRING_SPEED));
        }
    }
    pass.rates.at[pixel_index(this_pixel(), tiles)] = error >= 0.0 && error < pass.tolerance ? 2u : 1u;
}
