#include "gpu/pixel_pass.glsl"
#include "render/calibrated/lens_map.h"

PARAMETERS(CalibratedResample);

// Toward the edges of a wide lens, one pixel spans several of the pinhole's. The filter widens with it, up to this.
const float WIDEST_SPAN = 4.0;

// Of the cubics, Catmull and Rom's alone leaves a gradient where it is, and so an edge too.
float catmull_rom(float x) {
    return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : (x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0);
}

void main() {
    if (!inside(this_pixel(), pass.lens.size)) {
        return;
    }
    const vec2 centre = vec2(this_pixel()) + 0.5;
    const vec2 place = pinhole_place(pass.lens, centre);
    const vec2 steps = vec2(calibrated_place(pass.lens, place + vec2(1.0, 0.0)).x,
                            calibrated_place(pass.lens, place + vec2(0.0, 1.0)).y) -
                       centre;
    const vec2 span = clamp(1.0 / abs(steps), 1.0, WIDEST_SPAN);
    const ivec2 first = ivec2(ceil(place - 0.5 - 2.0 * span));
    const ivec2 last = ivec2(floor(place - 0.5 + 2.0 * span));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    vec4 lowest = vec4(3e38);
    vec4 highest = vec4(0.0);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const vec2 away = abs(vec2(x, y) + 0.5 - place) / span;
            const float weight = catmull_rom(away.x) * catmull_rom(away.y);
            const vec4 value =
                pass.pinhole.at[pixel_index(clamp_pixel(ivec2(x, y), pass.pinhole_size), pass.pinhole_size)];
            sum += value * weight;
            total += weight;
            if (max(away.x, away.y) < 1.0) {
                lowest = min(lowest, value);
                highest = max(highest, value);
            }
        }
    }
    // Beside a lamp, the negative lobes would draw a black ring.
    pass.picture.at[pixel_index(this_pixel(), pass.lens.size)] = min(max(sum / total, lowest), highest);
}
