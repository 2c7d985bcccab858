// What passes and tracers hand each other.
#ifndef DAPPLE_TRACE_RAY_H
#define DAPPLE_TRACE_RAY_H

#include "geometry/instance.h"

SHARED_BEGIN

// The low byte of Ray::flags is its mask: it meets the instances that share one of these bits.
const uint MASK_SOLID = 1u;    // Opaque surfaces and cutouts
const uint MASK_GLASS = 2u;    // Materials with transmission
const uint MASK_BLENDED = 4u;  // Other materials with blended alpha
const uint MASK_ALL = 0xFFu;

// Pass through the backs of single-sided triangles, as camera rays do.
const uint RAY_SKIPS_BACKS = 1u << 8;

// Meet every blended surface that is not wholly clear, and leave its alpha to the caller.
const uint RAY_MEETS_BLENDED = 1u << 9;

// Otherwise, for the closest hit and for occlusion, a blended surface is there with the probability of its alpha.
// The flags' upper 16 bits seed that choice.
const uint RAY_SEED_SHIFT = 16u;

const float UNLIMITED_REACH = 3.0e38f;

struct Ray {
    vec3 origin;
    float reach;     // Meets what lies between 0 and this distance. A ray of no reach is skipped, and meets nothing
    vec3 direction;  // Unit length
    uint flags;
};
BUFFER_OF(Ray, 16);

struct Hit {
    uint instance;  // ABSENT for a miss, and then the rest is undefined
    uint triangle;
    float distance;
};
BUFFER_OF(Hit, 4);

// The share of light that gets through is 10 bits each of red, green and blue, red lowest. 0 is blocked.
const uint FULL_TRANSMITTANCE = 0x3FFFFFFFu;

SHARED_FUNCTION uint pack_transmittance(vec3 share) {
    const uvec3 steps = uvec3(clamp(share, vec3(0.0f), vec3(1.0f)) * 1023.0f + 0.5f);
    return steps.x | (steps.y << 10u) | (steps.z << 20u);
}

SHARED_FUNCTION vec3 unpack_transmittance(uint bits) {
    return vec3((uvec3(bits) >> uvec3(0u, 10u, 20u)) & 1023u) / 1023.0f;
}

SHARED_END

#endif
