// The `query` tracer.
#extension GL_EXT_ray_query : require

#include "gpu/list_pass.glsl"
#include "trace/driver/common.glsl"
#include "trace/driver/levels.glsl"

// Whether a ray query's function speaks of the candidate or of the hit so far must be a literal.
#define CANDIDATE_OF(query, committed)                                            \
    candidate_of(rayQueryGetIntersectionInstanceCustomIndexEXT(query, committed), \
                 rayQueryGetIntersectionGeometryIndexEXT(query, committed),       \
                 rayQueryGetIntersectionPrimitiveIndexEXT(query, committed),      \
                 rayQueryGetIntersectionBarycentricsEXT(query, committed))

Met find_in(uvec2 level, Ray ray, uint traversal, Passed passed, Met met) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(level), traversal, ray.flags & MASK_ALL, ray.origin,
                          min(passed.from, met.distance), ray.direction, met.distance);
    while (rayQueryProceedEXT(query)) {
        if (TESTS_CANDIDATES && accepts(CANDIDATE_OF(query, false), rayQueryGetIntersectionFrontFaceEXT(query, false),
                                        rayQueryGetIntersectionTEXT(query, false), ray.flags, passed)) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return met;
    }
    const Candidate hit = CANDIDATE_OF(query, true);
    return Met(QUESTION == FIND_ANY ? 0u : hit.source, hit.first_instance, rayQueryGetIntersectionTEXT(query, true),
               rayQueryGetIntersectionFrontFaceEXT(query, true));
}

void main() {
    answer(thread_index());
}
