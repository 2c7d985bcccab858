// One sample that history missed is an edge or a spark. Several together are a change, and it reaches a little further.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/passes.h"

#include "render/temporal/departure.glsl"

PARAMETERS(TemporalDoubt);

const vec2 MEAN_MISS = vec2(0.04, 0.3);  // From no doubt to certainty

// Detail finer than the samples surprises neighbours differently, and a change of light surprises them alike. The
// memory of such detail rises and falls at these rates.
const vec2 FLICKER_RATES = vec2(0.25, 0.06);

// Where the neighbours share this much of their surprise twice running, a change is going on, and no detail is
// protected.
const vec2 UNANIMOUS = vec2(0.75, 0.92);

float miss_at(ivec2 offset) {
    const ivec2 pixel = clamp_pixel(this_pixel() + offset, pass.size);
    return unpackUnorm2x16(pass.verdicts.at[pixel_index(pixel, pass.size)].signs).x;
}

// From 0 to 1: history shows the edge of something that has gone. A shadow has no motion, but beside its old edge lies
// an area that history misses.
float staleness(Witness witness) {
    const ivec2 departed = place_departed(witness, pass.size, pass.output_size);
    if (inside(departed, pass.size) && is_left_behind(witness, pass.departures.at[pixel_index(departed, pass.size)])) {
        return 1.0;
    }
    float beside = 0.0;
    if (pass.scene_changes != 0u) {
        const ivec2 ways[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
        [[unroll]] for (int way = 0; way < 4; ++way) {
            beside = max(beside, min(miss_at(3 * ways[way]), miss_at(4 * ways[way])));
        }
    }
    return smoothstep(MEAN_MISS.x, 3.0 * MEAN_MISS.x, beside);
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    vec3 means = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 pixel = clamp_pixel(this_pixel() + ivec2(tap % 3, tap / 3) - 1, pass.size);
        const Verdict verdict = pass.verdicts.at[pixel_index(pixel, pass.size)];
        means += vec3(unpackUnorm2x16(verdict.signs).x, verdict.surprise, verdict.surprise * verdict.surprise) / 9.0;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const float changed = clamp((means.x - MEAN_MISS.x) / (MEAN_MISS.y - MEAN_MISS.x), 0.0, 1.0);
    const Witness witness = pass.witnesses.at[index];
    const float earlier = witness.flicker;
    const float stale = staleness(witness);
    const float variance = max(means.z - means.y * means.y, 0.0);
    const float flicker =
        mix(earlier, variance, variance > earlier ? FLICKER_RATES.x : FLICKER_RATES.y) * (1.0 - stale);
    pass.witnesses.at[index].flicker = flicker;
    const float unanimity = smoothstep(UNANIMOUS.x, UNANIMOUS.y, means.y * means.y / (means.z + 1e-36));
    const float unexplained = flicker * (1.0 - min(unanimity, witness.unanimity));
    pass.witnesses.at[index].unanimity = unanimity;
    pass.doubts.at[index] =
        vec2(max(max(changed, stale), unpackUnorm2x16(pass.verdicts.at[index].signs).y), sqrt(unexplained));
}
