// Accumulates the marched rays into a picture of twice their resolution. History follows the clouds at their own
// distance, and is held to the range of the new rays, so that it leaves no trail.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/cubic.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricResolve);

// Of the Gaussian that spreads a ray, in rays: while history is short, and once it is long.
const vec2 WIDTHS = vec2(0.55, 0.25);

CloudBlend marched_at(ivec2 pixel) {
    return cloud_blend_of(pass.marched.at[pixel_index(clamp_pixel(pixel, pass.marched_size), pass.marched_size)]);
}

// Bilinear filtering in every frame would soon blur the light, but does no harm to the distances.
CloudBlend history_at(vec2 share) {
    const uvec2 size = pass.previous_size;
    const vec2 place = share * vec2(size) - 0.5;
    const vec4 across = cubic_weights(fract(place.x));
    const vec4 down = cubic_weights(fract(place.y));
    CloudBlend old = clouds_at(pass.previous, size, share);
    old.seen = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 pixel = clamp_pixel(ivec2(floor(place)) + ivec2(tap % 4, tap / 4) - 1, size);
        old.seen += cloud_blend_of(pass.previous.at[pixel_index(pixel, size)]).seen * (across[tap % 4] * down[tap / 4]);
    }
    return old;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const vec2 share = (vec2(this_pixel()) + 0.5) / vec2(pass.size);
    const vec2 place = share * vec2(pass.marched_size) - pass.jitter;
    const uint index = pixel_index(this_pixel(), pass.size);

    mat2x4 lowest = mat2x4(vec4(NEVER), vec4(NEVER));
    mat2x4 highest = mat2x4(0.0);
    vec2 nearness = vec2(0.0);  // With the sum of its weights
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const CloudBlend ray = marched_at(ivec2(floor(place)) + ivec2(tap % 3, tap / 3) - 1);
        lowest = mat2x4(min(lowest[0], ray.seen), min(lowest[1], ray.knots));
        highest = mat2x4(max(highest[0], ray.seen), max(highest[1], ray.knots));
        nearness += vec2(1.0 / max(ray.knots.w, 1e-3), 1.0) * (1.0001 - ray.seen.a);
    }

    CloudBlend old = CloudBlend(vec4(0.0), vec4(0.0), 0.0);
    if (IS_SET(pass.previous) && pass.is_still != 0u) {
        old = cloud_blend_of(pass.previous.at[index]);
    } else if (IS_SET(pass.previous)) {
        const Sight sight = sight_at(pass.view, share);
        const vec3 point = sight.origin + sight.direction * (nearness.y / nearness.x);
        const vec3 then = sight_of(pass.previous_view, point - pass.blown);
        if (then.z > 0.0 && then.xy == clamp(then.xy, 0.0, 1.0)) {
            old = history_at(then.xy);
        }
        old.seen = clamp(old.seen, lowest[0], highest[0]);
        old.knots = clamp(old.knots, lowest[1], highest[1]);
    }
    old.samples = min(old.samples, pass.most_samples);

    const float width = mix(WIDTHS.x, WIDTHS.y, min(old.samples / 8.0, 1.0));
    CloudBlend sum = CloudBlend(vec4(0.0), vec4(0.0), 0.0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 pixel = ivec2(floor(place)) + ivec2(tap % 3, tap / 3) - 1;
        const vec2 away = (vec2(pixel) + 0.5 - place) / width;
        add_clouds(sum, marched_at(pixel), exp(-0.5 * dot(away, away)) / (2.0 * PI * width * width));
    }
    const float samples = sum.samples + old.samples;
    const vec4 seen = (sum.seen + old.seen * old.samples) / samples;
    vec4 knots = (sum.knots + old.knots * old.samples) / samples;
    knots.w = nearness.y / nearness.x;  // What the temporal reconstructor follows
    pass.current.at[index] = CloudPixel(pack_light(seen.rgb), seen.a, samples, knots);
}
