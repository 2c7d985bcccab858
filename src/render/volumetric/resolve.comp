// Accumulates the marched rays into a picture of twice their resolution. History follows the clouds at their own
// distance, and is held to the range of the new rays, so that it leaves no trail.
#include "gpu/pixel_pass.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricResolve);

// Of the Gaussian that spreads a ray, in rays: while history is short, and once it is long.
const vec2 WIDTHS = vec2(0.6, 0.3);

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const vec2 share = (vec2(this_pixel()) + 0.5) / vec2(pass.size);
    const vec2 place = share * vec2(pass.marched_size) - pass.jitter;
    const uint index = pixel_index(this_pixel(), pass.size);

    CloudBlend old = CloudBlend(vec4(0.0), vec4(0.0), 0.0);
    if (IS_SET(pass.previous) && pass.is_still != 0u) {
        old = cloud_blend_of(pass.previous.at[index]);
    } else if (IS_SET(pass.previous)) {
        const Sight sight = sight_at(pass.view, share);
        const float distance = clouds_at(pass.marched, pass.marched_size, place / vec2(pass.marched_size)).knots.w;
        const vec3 then = sight_of(pass.previous_view, sight.origin + sight.direction * distance - pass.blown);
        if (then.z > 0.0 && then.xy == clamp(then.xy, 0.0, 1.0)) {
            old = clouds_at(pass.previous, pass.previous_size, then.xy);
        }
    }
    old.samples = min(old.samples, pass.most_samples);

    const float width = mix(WIDTHS.x, WIDTHS.y, min(old.samples / 12.0, 1.0));
    CloudBlend sum = CloudBlend(vec4(0.0), vec4(0.0), 0.0);
    mat2x4 lowest = mat2x4(vec4(NEVER), vec4(NEVER));
    mat2x4 highest = mat2x4(0.0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 pixel = ivec2(floor(place)) + ivec2(tap % 3, tap / 3) - 1;
        const CloudBlend ray =
            cloud_blend_of(pass.marched.at[pixel_index(clamp_pixel(pixel, pass.marched_size), pass.marched_size)]);
        const vec2 away = (vec2(pixel) + 0.5 - place) / width;
        add_clouds(sum, ray, exp(-0.5 * dot(away, away)) / (2.0 * PI * width * width));
        lowest = mat2x4(min(lowest[0], ray.seen), min(lowest[1], ray.knots));
        highest = mat2x4(max(highest[0], ray.seen), max(highest[1], ray.knots));
    }
    if (pass.is_still == 0u) {
        old.seen = clamp(old.seen, lowest[0], highest[0]);
        old.knots = clamp(old.knots, lowest[1], highest[1]);
    }
    const float samples = sum.samples + old.samples;
    const vec4 seen = (sum.seen + old.seen * old.samples) / samples;
    pass.current.at[index] =
        CloudPixel(pack_light(seen.rgb), seen.a, samples, (sum.knots + old.knots * old.samples) / samples);
}
