// Takes the catcher out of a finished picture, and leaves black with the alpha of its shadows.
#include "gpu/pixel_pass.glsl"
#include "render/catcher/passes.h"

PARAMETERS(CatcherMatte);

// Neighbours whose shadows differ by more than this many standard errors are across an edge, and are not averaged.
const float TOLERATED_ERRORS = 2.0;

float shadow_of(Caught sums) {
    return sums.open_light > 0.0 ? 1.0 - sums.light / sums.open_light : 0.0;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const Caught own = pass.sums.at[tiled_index()];
    vec4 color = pass.picture.at[index];
    if (own.on_catcher > 0.0) {
        const float tolerance = TOLERATED_ERRORS * 0.5 * inversesqrt(own.on_catcher);
        vec2 shadow = vec2(0.0);
        vec4 bare = vec4(0.0);
        for (int tap = 0; tap < 25; ++tap) {
            const ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
            const ivec2 pixel = clamp_pixel(this_pixel() + offset, pass.size);
            const Caught other = pass.sums.at[tiled_index_of(pixel, pass.size)];
            const float weight = other.on_catcher * float((3 - abs(offset.x)) * (3 - abs(offset.y)));
            if (abs(shadow_of(other) - shadow_of(own)) <= tolerance) {
                shadow += weight * vec2(shadow_of(other), 1.0);
            }
            if (other.on_others == 0.0) {
                bare += weight * pass.picture.at[pixel_index(pixel, pass.size)];
            }
        }
        // An object's edge is mixed with the catcher, whose colour there is taken to be that of the pixels nearby.
        const float share = own.on_catcher / pass.samples;
        const vec3 rest = bare.a > 0.0 ? color.rgb - share * bare.rgb / bare.a : color.rgb * (1.0 - share);
        color = vec4(own.on_others > 0.0 ? max(rest, 0.0) : vec3(0.0),
                     clamp(own.on_others / pass.samples + share * shadow.x / shadow.y, 0.0, 1.0));
    } else if (own.on_others == 0.0) {
        color = vec4(0.0);  // The picture's filter is wider than a pixel, and spreads the catcher's outline
    }
    pass.matte.at[index] = color;
}
