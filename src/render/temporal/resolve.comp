// Accumulates jittered frames into the output's pixels, in linear light so that mean brightness is kept.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/cubic.glsl"
#include "render/temporal/history.glsl"
#include "shading/packing.glsl"

PARAMETERS(TemporalResolve);

const bool STILL = (VARIANT & TEMPORAL_STILL) != 0u;

// A pixel counts as resting below the first of these speeds, in the output's pixels a frame, and moving above the
// second.
const vec2 SPEEDS = vec2(0.1, 1.0);

// The most samples that history stands for. At rest, only flickering detail needs many, and few let changes through.
const float RESTING_SAMPLES = 1.3;
const float SAMPLES_PER_FLICKER = 16.0;
const vec2 MOVING_SAMPLES = vec2(3.0, 2.0);

// A sample counts for the pixel that it falls in. Unless the picture is still, that pixel's edge is soft, and in motion
// the sample spreads as a Gaussian toward pixels that it resembles. In the output's pixels, at scales 1 and 1/2.
const vec2 SOFTNESS = vec2(0.15, 0.9);
const vec2 WIDE = vec2(0.36, 0.56);
const float UNLIKE = 0.2;

// Resampling may overshoot its nearest pixels by this factor, which keeps thin lines.
const float RINGING = 0.9;

// The unlikeness of neighbours, from an ordinary edge to that of a lamp.
const vec2 GLARING = vec2(0.45, 0.7);

// History may lie outside the range of the new samples by this many of their usual deviations.
const float FLICKER_SLACK = 2.0;

// What a smooth guess from the nearest samples is worth, for pixels that have nothing better yet.
const float GUESS_WEIGHT = 0.03;

struct Sample {
    uint index;
    vec3 color;
    vec2 offset;  // From the pixel's centre, in the input's pixels, without its sign
};

// The four that surround a place.
Sample[4] samples_around(vec2 place) {
    Sample found[4];
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const int row = int(floor(place.y - 0.5 - pass.samples.jitter.y)) + (tap >> 1);
        const vec2 first = 0.5 + pass.samples.jitter + stagger_of(uvec2(0, row), pass.samples.stagger);
        const ivec2 pixel = clamp_pixel(ivec2(int(floor(place.x - first.x)) + (tap & 1), row), pass.samples.size);
        const uint index = pixel_index(pixel, pass.samples.size);
        found[tap] = Sample(index, unpack_light(pass.samples.color.at[index]).rgb, abs(vec2(pixel) + first - place));
    }
    return found;
}

// Edges move with the foreground.
vec2 motion_among(Sample samples[4]) {
    float nearest = -1.0;
    uint chosen = 0u;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const float inverse_depth = pass.samples.guides.at[samples[tap].index].inverse_depth;
        chosen = inverse_depth > nearest ? samples[tap].index : chosen;
        nearest = max(nearest, inverse_depth);
    }
    return pass.samples.motions.at[chosen].offset;
}

// The weight falls with the blur that resampling adds: the more so the rarer new samples are. Light is
// resampled as it is at rest, which keeps all of it; and as roots at speed or beside glare, where a lamp would bleed
// before long.
vec4 resampled_history(vec2 motion, float rarity, float pace) {
    const vec2 growth = pass.history.size == pass.size ? vec2(1.0) : vec2(pass.history.size) / vec2(pass.size);
    const vec2 place = (vec2(this_pixel()) + 0.5 + motion) * growth;
    const ivec2 corner = ivec2(floor(place - 0.5));
    const vec2 blend = place - 0.5 - vec2(corner);
    const vec4 across = cubic_weights(blend.x);
    const vec4 down = cubic_weights(blend.y);
    vec3 sum = vec3(0.0);
    mat2x3 inner = mat2x3(vec3(1e30), vec3(0.0));
    vec3 linear = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 step = ivec2(tap % 4, tap / 4) - 1;
        const vec3 root = root_in(history_bits(pass.history, corner + step));
        sum += root * (across[step.x + 1] * down[step.y + 1]);
        linear += root * root * (across[step.x + 1] * down[step.y + 1]);
        if (inside(step, uvec2(2u))) {
            inner = mat2x3(min(inner[0], root), max(inner[1], root));
        }
    }
    const float sharpness = pow(min(growth.y, 1.0), 4.0);
    const float weight = inside(ivec2(floor(place)), pass.history.size)
                             ? samples_in(history_bits(pass.history, ivec2(place))) * sharpness
                             : 0.0;
    const float contrast = unlikeness(inner[0], inner[1]);
    const float glare = smoothstep(GLARING.x, GLARING.y, contrast);
    const float as_roots = max(pace, glare);
    const float blur = dot(blend, 1.0 - blend) * contrast * rarity * mix(0.25, 1.0, as_roots);
    return vec4(
        clamp(mix(sqrt(max(linear, 0.0)), sum, as_roots), inner[0] * mix(RINGING, 1.0, glare), inner[1] / RINGING),
        weight / (1.0 + weight * blur));
}

// Pulls history toward the range of the new samples, but for the detail that they may have missed. Its weight falls by
// how far that takes it.
vec4 checked(vec4 history, Sample samples[4], float pace, float moving_samples) {
    const vec2 doubts = max(max(pass.doubts.at[samples[0].index], pass.doubts.at[samples[1].index]),
                            max(pass.doubts.at[samples[2].index], pass.doubts.at[samples[3].index]));
    const vec3 lowest = sqrt(min(min(samples[0].color, samples[1].color), min(samples[2].color, samples[3].color)));
    const vec3 highest = sqrt(max(max(samples[0].color, samples[1].color), max(samples[2].color, samples[3].color)));
    const float slack = doubts.y * (1.0 - doubts.x) * FLICKER_SLACK;
    const vec3 plausible =
        clamp(history.rgb, lowest - slack, highest + min(slack, mix(2.0, 1.0, pace) * largest(highest)));
    const float loss = 0.3 * doubts.x + 2.0 * unlikeness(plausible, history.rgb);
    const float flicker = min(doubts.y / (largest(plausible) + 1e-30), 0.5);
    const float most_samples = mix(RESTING_SAMPLES + SAMPLES_PER_FLICKER * flicker, moving_samples, pace);
    return vec4(plausible, min(history.a / (1.0 + loss * history.a), most_samples));
}

// Each kernel has an area of one pixel.
float weight_of(Sample own, vec2 scale, vec4 history, float rarity, float pace) {
    const vec2 away = own.offset / scale;
    if (STILL) {
        return float(max(away.x, away.y) < 0.5);
    }
    const float unlike = unlikeness(sqrt(own.color), history.rgb) * min(2.0 * history.a, 1.0);
    const vec2 box = clamp((0.5 - away) / mix(SOFTNESS.x, SOFTNESS.y, min(rarity - 1.0, 1.0)) + 0.5, 0.0, 1.0);
    const float width = mix(WIDE.x, WIDE.y, rarity - 1.0);
    const float gaussian = exp(-0.5 * dot(away, away) / (width * width)) / (2.0 * PI * width * width);
    return mix(box.x * box.y, gaussian, pace * max(1.0 - unlike / UNLIKE, 0.0));
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const vec2 scale = vec2(pass.samples.size) / vec2(pass.size);
    const Sample samples[4] = samples_around((vec2(this_pixel()) + 0.5) * scale);

    vec4 history = vec4(0.0);
    const float rarity = inversesqrt(scale.x * scale.y);
    float pace = 0.0;
    if (STILL && IS_SET(pass.history.pixels)) {
        const uvec2 bits = history_bits(pass.history, this_pixel());
        history = vec4(root_in(bits), samples_in(bits) * pass.fade);
    } else if (!STILL && IS_SET(pass.history.pixels)) {
        const vec2 motion = motion_among(samples) / scale;
        pace = smoothstep(SPEEDS.x, SPEEDS.y, length(motion));
        history = checked(resampled_history(motion, rarity, pace), samples, pace,
                          mix(MOVING_SAMPLES.x, MOVING_SAMPLES.y, min(rarity - 1.0, 1.0)));
    }

    vec4 sum = vec4(history.rgb * history.rgb, 1.0) * history.a;
    const float guess_weight = GUESS_WEIGHT / (1.0 + 8.0 * history.a * history.a);
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const vec2 tent = max(1.0 - samples[tap].offset, 0.01);
        const float weight = weight_of(samples[tap], scale, history, rarity, pace) + guess_weight * tent.x * tent.y;
        sum += vec4(samples[tap].color, 1.0) * weight;
    }
    const vec3 color = sum.rgb / sum.a;

    const uint index = pixel_index(this_pixel(), pass.size);
    pass.next_history.at[index] = pack_history(sqrt(color), sum.a);
    if ((VARIANT & TEMPORAL_ALPHA) != 0u) {
        pass.picture.at[index].a = min(color.r, 1.0);
    } else {
        pass.picture.at[index] = vec4(color, 1.0);
    }
}
