// Holds each sample against what history shows at the very same point. History that merely has detail between the
// samples passes, which is what keeps a wire that this frame has missed.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/history.glsl"
#include "shading/packing.glsl"

#include "render/temporal/departure.glsl"

PARAMETERS(TemporalCompare);

// A sample may lie beyond the history around it by this share of that history's range: thin things are brighter or
// darker than the pixels that they partly cover.
const float SLACK = 0.3;

// History shows something else where a nearer surface was there, and moved otherwise by this many of the output's
// pixels.
const float NEARER = 1.02;
const vec2 PARTING = vec2(0.1, 0.3);

// It may also lie this many of its usual deviations beyond; but by no more than this share of the darker of the two, or
// the smear beside a lamp would pass for detail.
const float USUAL_DEVIATIONS = 1.5;
const float MOST_DEVIATION = 1.0;

struct Shown {
    vec3 root;
    vec3 lowest;
    vec3 highest;
};

Shown history_around(vec2 place) {
    const vec2 blend = fract(place - 0.5);
    Shown shown = Shown(vec3(0.0), vec3(1e30), vec3(0.0));
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 step = ivec2(tap & 1, tap >> 1);
        const vec3 root = root_in(history_bits(pass.history, ivec2(floor(place - 0.5)) + step));
        const vec2 weights = mix(1.0 - blend, blend, vec2(step));
        shown = Shown(shown.root + root * weights.x * weights.y, min(shown.lowest, root), max(shown.highest, root));
    }
    return shown;
}

Witness foreground_around(ivec2 pixel) {
    const uvec2 size = pass.samples.size;
    float nearest = -1.0;
    uint chosen = 0u;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const uint index = pixel_index(clamp_pixel(pixel + ivec2(tap % 3, tap / 3) - 1, size), size);
        const float inverse_depth = pass.samples.guides.at[index].inverse_depth;
        chosen = inverse_depth > nearest ? index : chosen;
        nearest = max(nearest, inverse_depth);
    }
    const vec2 motion = pass.samples.motions.at[chosen].offset * vec2(pass.output_size) / vec2(size);
    return Witness(nearest, packHalf2x16(clamp(motion, -6e4, 6e4)), 0.0, 0.0);
}

float strongest(vec3 values) {
    const float first = abs(values.r) > abs(values.b) ? values.r : values.b;
    return abs(first) > abs(values.g) ? first : values.g;
}

void main() {
    const uvec2 size = pass.samples.size;
    if (!inside(this_pixel(), size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), size);
    const Motion motion = pass.samples.motions.at[index];
    const vec2 center = (vec2(this_pixel()) + 0.5 + motion.offset) / vec2(size);
    const vec2 jitter = (pass.samples.jitter + stagger_of(uvec2(this_pixel()), pass.samples.stagger)) / vec2(size);
    const Shown shown = history_around((center + jitter) * vec2(pass.history.size));
    const vec4 color = unpack_light(pass.samples.color.at[index]);
    const vec3 root = sqrt(color.rgb);

    Witness witness = foreground_around(this_pixel());
    const vec3 contrast = shown.highest - shown.lowest;
    float uncovered = 0.0;
    float parting = length(unpackHalf2x16(witness.motion));
    witness.flicker = strongest(contrast * contrast);
    if (IS_SET(pass.previous_witnesses)) {
        const ivec2 pixel = clamp_pixel(ivec2(center * vec2(pass.previous_size)), pass.previous_size);
        const Witness before = pass.previous_witnesses.at[pixel_index(pixel, pass.previous_size)];
        parting = distance(unpackHalf2x16(before.motion), unpackHalf2x16(witness.motion));
        uncovered = before.inverse_depth > motion.previous_inverse_depth * NEARER
                        ? smoothstep(PARTING.x, PARTING.y, parting)
                        : 0.0;
        witness.unanimity = before.unanimity;
        witness.flicker = before.flicker * (1.0 - uncovered);
    }

    const ivec2 departed = place_departed(witness, size, pass.output_size);
    if (parting > PARTING.y && inside(departed, size)) {
        atomicMax(pass.departures.at[pixel_index(departed, size)], pack_departure(witness));
    }

    const vec3 slack = contrast * SLACK +
                       min(USUAL_DEVIATIONS * sqrt(witness.flicker), MOST_DEVIATION * largest(min(root, shown.root)));
    const float miss = unlikeness(root, clamp(root, shown.lowest - slack, shown.highest + slack));
    const float reactive = color.a / (largest(color.rgb) + 1e-30);
    const float surprise = strongest(root - shown.root) * (1.0 - uncovered);
    pass.verdicts.at[index] = Verdict(surprise, packUnorm2x16(vec2(miss, max(uncovered, 0.5 * reactive))));
    pass.witnesses.at[index] = witness;
}
