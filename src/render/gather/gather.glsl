// For the passes before and after gather().
#ifndef DAPPLE_RENDER_GATHER_GATHER_GLSL
#define DAPPLE_RENDER_GATHER_GATHER_GLSL

#include "render/gather/gathered.h"
#include "shading/packing.glsl"

// Like shadow rays, these go straight through glass.
uint gather_flags(uint seed) {
    return (MASK_ALL & ~MASK_GLASS) | (seed << RAY_SEED_SHIFT);
}

// The radiance along a ray is light + unlit_albedo * (the bounce light at its hit), and the second term is zero unless
// no probe could say what that is. Then the caller puts in its own bounce light, which cannot leak either.
struct Arrival {
    vec3 light;
    vec3 unlit_albedo;
};

Arrival arrival_along(GatheredTable gathered, uint ray) {
    const HitLight hit = gathered.hits.at[ray];
    Arrival arrival = Arrival(unpack_light(hit.own).rgb, unpack_reflectance(hit.albedo));
    if (IS_SET(gathered.light_transmittance)) {
        arrival.light += unpack_light(hit.direct).rgb * unpack_transmittance(gathered.light_transmittance.at[ray]);
    }
    if (hit.probe != ABSENT && gathered.probe_blocked.at[ray] == 0u) {
        gathered.asked_at.at[hit.probe & ~PROBE_IS_EMPTY] = gathered.round;  // Every writer stores the same value
        if ((hit.probe & PROBE_IS_EMPTY) == 0u) {
            arrival = Arrival(arrival.light + unpack_light(hit.indirect).rgb, vec3(0.0));
        }
    }
    if (IS_SET(gathered.glass_transmittance)) {
        const vec3 share = unpack_transmittance(gathered.glass_transmittance.at[ray]);
        arrival = Arrival(arrival.light * share, arrival.unlit_albedo * share);
    }
    return arrival;
}

#endif
