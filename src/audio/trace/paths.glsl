#ifndef DAPPLE_AUDIO_TRACE_PATHS_GLSL
#define DAPPLE_AUDIO_TRACE_PATHS_GLSL

#include "audio/trace/passes.h"
#include "shading/random.glsl"
#include "shading/sampling.glsl"

const Ray NO_RAY = Ray(vec3(0.0), 0.0, vec3(0.0, 1.0, 0.0), 0u);

vec3 sphere_direction(vec2 u) {
    return direction_at_height(1.0 - 2.0 * u.x, u.y);
}

vec3 first_direction(PathLayout paths, uint path, uint stretch) {
    return sphere_direction(stratified_noise(path, scramble(paths.generation - stretch)).xy);
}

// How many vertices this one stands for when it is joined to a source, or 0 if it is not joined.
float connection_weight(uint bounce, uint slot) {
    return bounce < STRETCH ? 1.0 : ((slot / GROUP_SIZE + bounce) % LATE_THINNING == 0u ? float(LATE_THINNING) : 0.0);
}

uint path_in_window(PathLayout paths, uint source, uint slot) {
    return (source * paths.window + slot) % paths.paths;
}

uint connection_index(PathLayout paths, uint source, uint bounce, uint slot) {
    return (source * paths.bounces + bounce) * paths.window + slot;
}

// It stops `short_by` metres early.
Ray ray_between(vec3 from, vec3 to, float short_by) {
    const float span = distance(from, to);
    return span > short_by ? Ray(from, span - short_by, (to - from) / span, MASK_ALL) : NO_RAY;
}

bool faces(PathVertex vertex, vec3 point) {
    return dot(point - vertex.position, vertex.normal) > 0.0;
}

#endif
