// Fits the cascades to the space that the frame's diffuse rays start in and cross.
#include "render/probes/passes.h"
#include "render/probes/probes.glsl"

layout(local_size_x = GROUP_SIZE) in;
PARAMETERS(ProbesFit);

const uint RAYS_PER_THREAD = 16u;
const float FOLLOW_RATE = 0.1;

shared vec2 partial_sums[GROUP_SIZE];

vec2 group_sum(vec2 value) {
    barrier();
    partial_sums[gl_LocalInvocationIndex] = value;
    barrier();
    vec2 sum = vec2(0.0);
    for (uint thread = 0u; thread < GROUP_SIZE; ++thread) {
        sum += partial_sums[thread];
    }
    return sum;
}

uint surveyed_ray(uint turn) {
    const float place = fract(float(gl_LocalInvocationIndex * RAYS_PER_THREAD + turn) * 0.618034);
    return min(uint(place * float(pass.count.at[0])), max(pass.count.at[0], 1u) - 1u);
}

void main() {
    const uint turns = pass.count.at[0] > 0u ? RAYS_PER_THREAD : 0u;
    // The centre lies ahead of the camera, by about the distance to the nearer surfaces: in a room that is close by,
    // and for a model seen from afar it is at the model.
    vec2 nearness = vec2(0.0);
    for (uint turn = 0u; turn < turns; ++turn) {
        const Ray ray = pass.rays.at[surveyed_ray(turn)];
        if (ray.reach > 0.0) {
            const vec3 offset = ray.origin - pass.camera;
            nearness += vec2(dot(offset, pass.forward), 1.0) / max(length(offset), 1e-12);
        }
    }
    nearness = group_sum(nearness);
    const vec3 center = pass.camera + pass.forward * (nearness.y > 0.0 ? max(nearness.x / nearness.y, 0.0) : 0.0);

    vec2 spread = vec2(0.0);
    for (uint turn = 0u; turn < turns; ++turn) {
        const Ray ray = pass.rays.at[surveyed_ray(turn)];
        const Hit hit = pass.hits.at[surveyed_ray(turn)];
        if (ray.reach > 0.0) {
            const vec3 end =
                ray.origin + ray.direction * (hit.instance != ABSENT ? hit.distance
                                                                     : (ray.reach < UNLIMITED_REACH ? ray.reach : 0.0));
            spread += vec2(log2(max(largest(abs(end - center)), 1e-12)), 1.0);
        }
    }
    spread = group_sum(spread);
    if (gl_LocalInvocationIndex != 0u) {
        return;
    }

    // The finest cascade reaches as far as the typical ray's end, so the coarsest reaches eight times as far.
    ProbeGrid grid = pass.is_first != 0u ? ProbeGrid(center, 0.0, 0) : pass.grid.at[0];
    if (spread.y > 0.0) {
        const float finest_possible = log2(max(largest(abs(center)), 1e-12)) - 17.0;  // Floats must resolve a cell
        const float level = max(spread.x / spread.y - log2(0.5 * float(pass.resolution) - 1.1), finest_possible);
        const bool leaps = pass.is_first != 0u || abs(level - grid.wanted_level) > 2.0;
        grid.center = mix(grid.center, center, leaps ? 1.0 : 2.0 * FOLLOW_RATE);
        grid.wanted_level = mix(grid.wanted_level, level, leaps ? 1.0 : FOLLOW_RATE);
        if (leaps || abs(grid.wanted_level - float(grid.finest_level)) > 0.8) {
            grid.finest_level = int(round(grid.wanted_level));
        }
    }
    pass.next_grid.at[0] = grid;
}
