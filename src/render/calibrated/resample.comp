#include "gpu/pixel_pass.glsl"
#include "render/calibrated/lens_map.h"

PARAMETERS(CalibratedResample);

// Of the cubics, Catmull and Rom's alone leaves a gradient where it is, and so an edge too.
vec4 catmull_rom(float t) {
    return 0.5 * vec4(((2.0 - t) * t - 1.0) * t, (3.0 * t - 5.0) * t * t + 2.0, ((4.0 - 3.0 * t) * t + 1.0) * t,
                      (t - 1.0) * t * t);
}

void main() {
    if (!inside(this_pixel(), pass.lens.size)) {
        return;
    }
    const vec2 place = pinhole_place(pass.lens, vec2(this_pixel()) + 0.5) - 0.5;
    const vec4 across = catmull_rom(fract(place.x));
    const vec4 down = catmull_rom(fract(place.y));
    vec4 sum = vec4(0.0);
    vec4 lowest = vec4(3e38);
    vec4 highest = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 offset = ivec2(tap % 4, tap / 4);
        const ivec2 pixel = clamp_pixel(ivec2(floor(place)) + offset - 1, pass.pinhole_size);
        const vec4 value = pass.pinhole.at[pixel_index(pixel, pass.pinhole_size)];
        sum += value * (across[offset.x] * down[offset.y]);
        if (offset.x % 3 != 0 && offset.y % 3 != 0) {
            lowest = min(lowest, value);
            highest = max(highest, value);
        }
    }
    // Beside a lamp, the negative lobes would draw a black ring.
    pass.picture.at[pixel_index(this_pixel(), pass.lens.size)] = min(max(sum, lowest), highest);
}
