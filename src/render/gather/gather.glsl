// For the passes before and after gather().
#ifndef DAPPLE_RENDER_GATHER_GATHER_GLSL
#define DAPPLE_RENDER_GATHER_GATHER_GLSL

#include "geometry/surface_point.glsl"
#include "render/gather/gathered.h"
#include "shading/packing.glsl"

// Like shadow rays, these go straight through glass.
uint gather_flags(uint seed) {
    return (MASK_ALL & ~MASK_GLASS) | (seed << RAY_SEED_SHIFT);
}

// Of what glass keeps from a ray, up to this much was reflected: Fresnel's term over all angles, for an index of 1.5.
const float GLASS_REFLECTANCE = 0.092;

// The radiance along a ray is light + unlit_albedo * (bounce light that no probe could tell: at its hit, or reflected
// by glass on the way). The caller puts in its own bounce light, which cannot leak either.
struct Arrival {
    vec3 light;
    vec3 unlit_albedo;
};

bool sees_probe(GatheredTable gathered, uvec2 slots) {
    return slots.y != ABSENT && gathered.probe_blocked.at[slots.y] == 0u;
}

Arrival arrival_along(GatheredTable gathered, uint ray) {
    const HitLight hit = gathered.hits.at[ray];
    Arrival arrival = Arrival(unpack_light(hit.own).rgb, unpack_reflectance(hit.albedo));
    const uvec2 slots = gathered.slots.at[ray];
    if (slots.x != ABSENT) {
        arrival.light += unpack_light(hit.direct).rgb * unpack_transmittance(gathered.light_transmittance.at[slots.x]);
    }
    if (sees_probe(gathered, slots)) {
        // Every writer stores the same value, and stores to one place would queue up.
        const uint probe = hit.probe & ~PROBE_IS_EMPTY;
        if (gathered.asked_at.at[probe] != gathered.round) {
            gathered.asked_at.at[probe] = gathered.round;
        }
        if ((hit.probe & PROBE_IS_EMPTY) == 0u) {
            arrival = Arrival(arrival.light + unpack_light(hit.indirect).rgb, vec3(0.0));
        }
    }
    if (IS_SET(gathered.glass_transmittance)) {
        const vec3 share = unpack_transmittance(gathered.glass_transmittance.at[ray]);
        const float reflected = min(1.0 - largest(share), GLASS_REFLECTANCE);
        arrival = Arrival(arrival.light * share, arrival.unlit_albedo * share + reflected);
    }
    return arrival;
}

#endif
