// Accumulates jittered frames into output pixels, in linear light so that mean brightness is kept.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/cubic.glsl"
#include "render/temporal/passes.h"
#include "shading/packing.glsl"

PARAMETERS(TemporalResolve);

// The most samples that a pixel's history stands for. Any motion, of the camera or in the scene, shortens it.
const float STILL_SAMPLES = 48.0;
const float MOVING_SAMPLES = 5.0;

// Resampling may overshoot its nearest pixels by this factor, which keeps thin lines.
const float RINGING = 0.7;

// In motion, history may lie outside the range of the new samples around it by this share of that range.
const float HISTORY_SLACK = 0.05;

// A sample counts for the output pixel that it falls in, and fades out over this distance around the pixel's edge.
const float STILL_SOFTNESS = 0.02;
const float MOVING_SOFTNESS = 0.3;

// What a smooth guess from the nearest samples is worth, for pixels that have nothing better yet.
const float GUESS_WEIGHT = 0.03;

struct Neighbourhood {
    vec4 inside;  // Weighted sums, with the weight
    vec4 guess;
    vec3 lowest;
    vec3 highest;
    float reactive;
    uint nearest;  // The sample closest to the camera: edges move with the foreground
};

Neighbourhood survey(vec2 place, vec2 scale) {
    const ivec2 middle = ivec2(floor(place - pass.jitter));
    Neighbourhood around = Neighbourhood(vec4(0.0), vec4(0.0), vec3(1e30), vec3(0.0), 0.0, 0u);
    float nearest = -1.0;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 pixel = clamp_pixel(middle + ivec2(tap % 3, tap / 3) - 1, pass.input_size);
        const uint index = pixel_index(pixel, pass.input_size);
        const vec4 stored = unpack_light(pass.color.at[index]);
        const vec4 color = vec4(stored.rgb, 1.0);
        around.reactive = max(around.reactive, stored.a / max(max(stored.r, stored.g), stored.b + 1e-30));
        const vec2 offset = abs(vec2(pixel) + 0.5 + pass.jitter - place);
        const vec2 box =
            clamp((0.5 - offset / scale) / (pass.is_still != 0u ? STILL_SOFTNESS : MOVING_SOFTNESS) + 0.5, 0.0, 1.0);
        const vec2 tent = max(1.01 - offset, 0.0);
        around.inside += color * box.x * box.y;
        around.guess += color * tent.x * tent.y;
        around.lowest = min(around.lowest, color.rgb);
        around.highest = max(around.highest, color.rgb);
        if (pass.is_still == 0u && tap % 2 == 0 && pass.guides.at[index].inverse_depth > nearest) {
            nearest = pass.guides.at[index].inverse_depth;
            around.nearest = index;
        }
    }
    return around;
}

// The colour and its weight. Square roots are resampled, so that a lamp neither bleeds nor rings into the dark around
// it; and the weight falls with the blur that resampling has added, the more so the rarer new samples are.
vec4 history_at(vec2 place) {
    const ivec2 pixel = ivec2(floor(place));
    if (!IS_SET(pass.previous_colors) || !inside(pixel, pass.size)) {
        return vec4(0.0);
    }
    const float weight = pass.previous_weights.at[pixel_index(pixel, pass.size)];
    if (place == vec2(pixel) + 0.5) {
        return vec4(unpack_light(pass.previous_colors.at[pixel_index(pixel, pass.size)]).rgb, weight);
    }
    const ivec2 corner = ivec2(floor(place - 0.5));
    const vec2 blend = place - 0.5 - vec2(corner);
    const vec4 across = cubic_weights(blend.x);
    const vec4 down = cubic_weights(blend.y);
    vec3 sum = vec3(0.0);
    vec3 lowest = vec3(1e30);
    vec3 highest = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 step = ivec2(tap % 4, tap / 4) - 1;
        const uint index = pixel_index(clamp_pixel(corner + step, pass.size), pass.size);
        const vec3 root = sqrt(unpack_light(pass.previous_colors.at[index]).rgb);
        sum += root * across[step.x + 1] * down[step.y + 1];
        if (inside(step, uvec2(2u))) {
            lowest = min(lowest, root);
            highest = max(highest, root);
        }
    }
    const vec3 root = clamp(sum, lowest * RINGING, highest / RINGING);
    const float contrast = dot(highest - lowest, vec3(1.0)) / (dot(highest + lowest, vec3(1.0)) + 1e-30);
    const float blur = dot(blend, 1.0 - blend) * contrast * float(pass.size.y) / float(pass.input_size.y);
    return vec4(root * root, weight / (1.0 + weight * blur));
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.size)) {
        return;
    }
    const vec2 scale = vec2(pass.input_size) / vec2(pass.size);
    const Neighbourhood around = survey((vec2(pixel) + 0.5) * scale, scale);

    const vec2 offset = pass.is_still != 0u ? vec2(0.0) : pass.motions.at[around.nearest].offset / scale;
    vec4 history = history_at(vec2(pixel) + 0.5 + offset);
    if (pass.is_still == 0u) {
        history.a = min(history.a, MOVING_SAMPLES);
        const vec3 slack = (around.highest - around.lowest) * HISTORY_SLACK;
        const vec3 plausible = clamp(history.rgb, around.lowest - slack, around.highest + slack);
        const float excess =
            dot(abs(plausible - history.rgb), vec3(1.0)) / (dot(plausible + history.rgb, vec3(1.0)) + 1e-30);
        history = vec4(plausible, history.a / (1.0 + (4.0 * excess + 2.0 * around.reactive) * history.a));
    }

    const float guess_weight = GUESS_WEIGHT / (1.0 + 8.0 * history.a * history.a);
    const vec4 sum =
        vec4(history.rgb, 1.0) * history.a + around.inside + around.guess * (guess_weight / max(around.guess.a, 1e-9));
    const vec3 color = sum.rgb / max(sum.a, 1e-9);

    const uint index = pixel_index(pixel, pass.size);
    pass.colors.at[index] = pack_light(color);
    pass.weights.at[index] = min(sum.a, STILL_SAMPLES);
    if (VARIANT == TEMPORAL_ALPHA) {
        pass.picture.at[index].a = min(color.r, 1.0);
    } else {
        pass.picture.at[index] = vec4(color, 1.0);
    }
}
