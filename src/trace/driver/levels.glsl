// One ray through both top levels. The includer defines find_in().
#include "trace/driver/common.glsl"
#include "trace/questions.glsl"

// Returns `met` unless the top level at this address has something closer.
Met find_in(uvec2 level, Ray ray, Passed passed, Met met);

Met find(uint index, Ray ray, Passed passed) {
    const Met met = find_in(pass.fixed_level, ray, passed, Met(ABSENT, 0u, ray.reach, false));
    if (MAY_MEET(WORLD_MOTION) && (QUESTION != FIND_ANY || met.source == ABSENT)) {
        return find_in(pass.moving_level, ray, passed, met);
    }
    return met;
}
