// Folds a probe's rays into its ambient cube.
#include "gpu/list_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/probes/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(ProbesBlend);

// Early updates are short of bounces, so they are forgotten this many times faster than in a plain mean.
const float FORGETTING = 3.0;
const float MOST_UNLIT_ALBEDO = 0.9;

// The updates that a probe remembers: few while the light may be changing, and many once it has stopped.
const uint CHANGING_MEMORY = 2u;
const uint SETTLED_MEMORY = 64u;

// A probe whose light moves by this share of the sum of old and new counts as new again, and goes to the front.
const float DISTURBANCE = 0.3;

void main() {
    const uint first_ray = thread_index() * pass.rays_per_probe;
    if (first_ray >= pass.ray_count.at[0]) {
        return;
    }
    vec4 known[PROBE_FACES];  // With the sum of weights
    vec3 unlit[PROBE_FACES];
    [[unroll]] for (uint face = 0u; face < PROBE_FACES; ++face) {
        known[face] = vec4(0.0, 0.0, 0.0, 1e-9);
        unlit[face] = vec3(0.0);
    }
    for (uint ray = first_ray; ray < first_ray + pass.rays_per_probe; ++ray) {
        const Arrival arrival = arrival_along(pass.gathered, ray);
        const vec3 direction = pass.rays.at[ray].direction;
        [[unroll]] for (uint face = 0u; face < PROBE_FACES; ++face) {
            const float weight = max(direction[face / 2u] * (face % 2u == 0u ? 1.0 : -1.0), 0.0);
            known[face] += vec4(arrival.light, 1.0) * weight;
            unlit[face] += arrival.unlit_albedo * weight;
        }
    }

    // A hit that no probe lit is taken to get this probe's own mean light, which the two of them settle between them.
    vec3 mean_known = vec3(0.0);
    vec3 mean_unlit = vec3(0.0);
    [[unroll]] for (uint face = 0u; face < PROBE_FACES; ++face) {
        mean_known += known[face].rgb / (known[face].a * float(PROBE_FACES));
        mean_unlit += unlit[face] / (known[face].a * float(PROBE_FACES));
    }
    const vec3 ambient = mean_known / (1.0 - min(mean_unlit, MOST_UNLIT_ALBEDO));

    const uint slot = pass.slots.at[thread_index()];
    const uint updates = min(pass.updates.at[slot], pass.changing != 0u ? CHANGING_MEMORY : SETTLED_MEMORY) + 1u;
    const float rate = min(FORGETTING / float(updates), 1.0);
    vec2 brightness = vec2(0.0);
    [[unroll]] for (uint face = 0u; face < PROBE_FACES; ++face) {
        const vec3 newest = (known[face].rgb + unlit[face] * ambient) / known[face].a;
        const vec3 earlier = unpack_light(pass.faces.at[slot * PROBE_FACES + face]).rgb;
        pass.faces.at[slot * PROBE_FACES + face] = pack_light(mix(earlier, newest, rate));
        brightness += vec2(luminance(earlier), luminance(newest));
    }
    const bool disturbed =
        pass.changing != 0u && abs(brightness.x - brightness.y) > DISTURBANCE * (brightness.x + brightness.y);
    pass.updates.at[slot] = disturbed ? 1u : updates;
}
