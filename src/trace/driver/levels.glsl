// One ray through all top levels. The includer defines find_in().
#include "trace/driver/common.glsl"
#include "trace/questions.glsl"

// Returns `met` unless the top level at this address has something closer.
Met find_in(uvec2 level, Ray ray, uint traversal, Passed passed, Met met);

// Few rays end on a back that they should have passed through, so only those are traced again with every triangle
// tested. Keeping single-sided triangles in trees of their own would slow all rays down.
Met find(uint index, Ray ray, Passed passed) {
    const bool skips = MAY_MEET(WORLD_MIXED_SIDES) && (ray.flags & RAY_SKIPS_BACKS) != 0u;
    for (bool tests_all = WALKING || (QUESTION == FIND_ANY && skips);; tests_all = true) {
        const uint traversal = traversal_flags(ray, tests_all);
        Met met = find_in(pass.fixed_level, ray, traversal, passed, Met(ABSENT, 0u, ray.reach, false));
        if (MAY_MEET(WORLD_MOTION) && (QUESTION != FIND_ANY || met.source == ABSENT)) {
            met = find_in(pass.moving_level, ray, traversal, passed, met);
        }
        if (MAY_MEET(WORLD_CROWD) && (QUESTION != FIND_ANY || met.source == ABSENT)) {
            met = find_in(pass.crowd_level, ray, traversal, passed, met);
        }
        if (QUESTION != FIND_CLOSEST || !skips || tests_all || met.source == ABSENT ||
            !is_skipped_source(ray.flags, met.front, met.source)) {
            return met;
        }
    }
}
