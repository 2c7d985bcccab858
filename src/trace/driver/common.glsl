// What ray queries and the ray pipeline's stages share.
#ifndef DAPPLE_TRACE_DRIVER_COMMON_GLSL
#define DAPPLE_TRACE_DRIVER_COMMON_GLSL

#include "trace/candidate.h"
#include "trace/driver/job.h"

PARAMETERS(DriverJob);

const bool WALKING = (VARIANT & QUESTION_BITS) == WALK_THROUGH;
const bool TESTS_CANDIDATES = (VARIANT & (WALK_THROUGH | WORLD_CUTOUTS | WORLD_BLENDED | WORLD_MIXED_SIDES)) != 0u;

// With `tests_all`, even opaque triangles go to accepts().
uint traversal_flags(Ray ray, bool tests_all) {
    const uint any_hit = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    return ((VARIANT & QUESTION_BITS) == FIND_ANY ? any_hit : 0u) | (tests_all ? gl_RayFlagsNoOpaqueEXT : 0u) |
           (TESTS_CANDIDATES ? 0u : gl_RayFlagsOpaqueEXT) |
           ((ray.flags & RAY_SKIPS_BACKS) != 0u ? gl_RayFlagsCullBackFacingTrianglesEXT : 0u);
}

Candidate candidate_of(int object, int geometry, int triangle, vec2 weights) {
    const DriverObject entry = pass.objects.at[object];
    const uint first_source = geometry == 0 ? entry.first_sources.x : entry.first_sources.y;
    return Candidate(first_source + uint(triangle), entry.first_instance, weights);
}

// The driver culls the backs of shapes that are wholly single-sided, but cannot tell the others' triangles apart.
bool is_skipped_source(uint ray_flags, bool front, uint source) {
    return MAY_MEET(WORLD_MIXED_SIDES) && !front &&
           is_skipped(ray_flags, front, pass.job.world.sources.at[source].member);
}

bool accepts(Candidate candidate, bool front, float distance, uint ray_flags, Passed passed) {
    return !is_skipped_source(ray_flags, front, candidate.source) &&
           counts(pass.job.world, candidate, front, distance, ray_flags, WALKING, passed);
}

#endif
