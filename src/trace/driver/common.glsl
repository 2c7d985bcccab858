// What ray queries and the ray pipeline's stages share.
#ifndef DAPPLE_TRACE_DRIVER_COMMON_GLSL
#define DAPPLE_TRACE_DRIVER_COMMON_GLSL

#include "trace/candidate.h"
#include "trace/driver/job.h"

PARAMETERS(DriverJob);

const bool WALKING = (VARIANT & QUESTION_BITS) == WALK_THROUGH;
const bool TESTS_CANDIDATES = (VARIANT & (WALK_THROUGH | WORLD_CUTOUTS | WORLD_BLENDED)) != 0u;

uint traversal_flags(Ray ray) {
    const uint any_hit = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    return ((VARIANT & QUESTION_BITS) == FIND_ANY ? any_hit : 0u) | (WALKING ? gl_RayFlagsNoOpaqueEXT : 0u) |
           (TESTS_CANDIDATES ? 0u : gl_RayFlagsOpaqueEXT) |
           ((ray.flags & RAY_SKIPS_BACKS) != 0u ? gl_RayFlagsCullBackFacingTrianglesEXT : 0u);
}

Candidate candidate_of(int object, int geometry, int triangle, vec2 weights) {
    const DriverObject entry = pass.objects.at[object];
    const uint first_source = geometry == 0 ? entry.first_sources.x : entry.first_sources.y;
    return Candidate(first_source + uint(triangle), entry.first_instance, weights);
}

#endif
