// One sample that history missed is an edge or a spark. Several together are a change, and it reaches a little further.
#include "gpu/pixel_pass.glsl"
#include "render/temporal/passes.h"

PARAMETERS(TemporalDoubt);

const vec2 MEAN_MISS = vec2(0.04, 0.3);  // From no doubt to certainty

// Detail finer than the samples surprises neighbours differently, and a change of light surprises them alike. The
// memory of such detail rises and falls at these rates.
const vec2 FLICKER_RATES = vec2(0.25, 0.06);

// Where the neighbours share this much of their surprise twice running, a change is going on, and no detail is
// protected.
const vec2 UNANIMOUS = vec2(0.75, 0.92);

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
    const float earlier = pass.witnesses.at[index].flicker;
    const float variance = max(means.z - means.y * means.y, 0.0);
    const float flicker = mix(earlier, variance, variance > earlier ? FLICKER_RATES.x : FLICKER_RATES.y);
    pass.witnesses.at[index].flicker = flicker;
    const float unanimity = smoothstep(UNANIMOUS.x, UNANIMOUS.y, means.y * means.y / (means.z + 1e-36));
    const float unexplained = flicker * (1.0 - min(unanimity, pass.witnesses.at[index].unanimity));
    pass.witnesses.at[index].unanimity = unanimity;
    pass.doubts.at[index] = vec2(max(changed, unpackUnorm2x16(pass.verdicts.at[index].signs).y), sqrt(unexplained));
}
