#ifndef DAPPLE_RENDER_PROBES_PROBES_GLSL
#define DAPPLE_RENDER_PROBES_PROBES_GLSL

#include "geometry/surface_point.glsl"
#include "render/probes/probe_table.h"
#include "shading/packing.glsl"

// Keeps probes off the round coordinates where people put walls.
const vec3 LATTICE_SHIFT = vec3(0.382, 0.414, 0.447);

float spacing_of(int level) {
    return uintBitsToFloat(uint(level + 127) << 23u);
}

vec3 probe_position(ivec3 cell, int level) {
    return (vec3(cell) + LATTICE_SHIFT) * spacing_of(level);
}

// A cascade wraps around in memory.
uvec3 wrap_cell(ivec3 cell, uint resolution) {
    return uvec3(cell + int(resolution << 24u)) % resolution;
}

uint probe_slot(uvec3 wrapped, int level, uint resolution) {
    return ((uint(level) % CASCADES * resolution + wrapped.z) * resolution + wrapped.y) * resolution + wrapped.x;
}

// The cell and level that a slot stands for now.
ivec4 probe_in_slot(ProbeGrid grid, uint resolution, uint slot) {
    const uvec4 digits =
        uvec4(slot) / uvec4(1u, resolution, resolution * resolution, resolution * resolution * resolution);
    const int level = grid.finest_level + int((digits.w - uint(grid.finest_level)) % CASCADES);
    const ivec3 first = ivec3(ceil(grid.center / spacing_of(level) - LATTICE_SHIFT - 0.5 * float(resolution)));
    return ivec4(first + ivec3(wrap_cell(ivec3(digits.xyz % resolution) - first, resolution)), level);
}

vec3 probe_irradiance(IN(uvec2) faces, uint slot, vec3 normal) {
    vec3 sum = vec3(0.0);
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
        const uint face = 2u * axis + (normal[axis] < 0.0 ? 1u : 0u);
        sum += normal[axis] * normal[axis] * unpack_light(faces.at[slot * PROBE_FACES + face]).rgb;
    }
    return sum;
}

// CASCADES or more beyond the last. `margin` widens the distance, to blend one cascade into the next.
int cascade_at(ProbeGrid grid, uint resolution, vec3 point, float margin) {
    const float usable = (0.5 * float(resolution) - 1.1) * spacing_of(grid.finest_level);
    return int(ceil(log2(clamp(largest(abs(point - grid.center)) / usable * (1.0 + margin), 1.0, 1e9))));
}

// Beyond the cascades, it is infinite for every purpose.
float local_spacing(ProbeGrid grid, uint resolution, vec3 point) {
    const int cascade = cascade_at(grid, resolution, point, 0.0);
    return cascade < int(CASCADES) ? spacing_of(grid.finest_level + cascade) : 3.0e38;
}

struct ProbeChoice {
    uint slot;  // ABSENT beyond the last cascade
    vec3 position;
    bool holds_light;
};

// A probe that nothing has seen yet is usually inside or behind a wall, so it is tried only now and then.
const float UNSEEN_PROBE_WEIGHT = 0.04;

// One of the eight probes around a point, by their trilinear weights, among those in front of its surface.
ProbeChoice choose_probe(ProbeTable probes, vec3 point, vec3 face, vec2 u) {
    const ProbeGrid grid = probes.grid.at[0];
    const uint resolution = probes.resolution;
    const int cascade = cascade_at(grid, resolution, point, 0.2 * u.x);
    ProbeChoice choice = ProbeChoice(ABSENT, point, false);
    if (cascade >= int(CASCADES)) {
        return choice;
    }
    const int level = grid.finest_level + cascade;
    const vec3 place = point / spacing_of(level) - LATTICE_SHIFT + 0.05 * face;
    const ivec3 cell = ivec3(floor(place));
    const vec3 blend = place - vec3(cell);
    const uvec3 lower = wrap_cell(cell, resolution);
    const uvec3 upper = mix(lower + 1u, uvec3(0u), equal(lower + 1u, uvec3(resolution)));
    float sum = 0.0;
    [[unroll]] for (int corner = 0; corner < 8; ++corner) {
        const ivec3 step = ivec3(corner, corner >> 1, corner >> 2) & 1;
        if (dot(vec3(step) - blend, face) > -0.03) {
            const uint slot = probe_slot(mix(lower, upper, bvec3(step)), level, resolution);
            const bool holds_light = probes.updates.at[slot] > 0u;
            const vec3 shares = mix(1.0 - blend, blend, bvec3(step));
            const float weight = (shares.x * shares.y * shares.z + 0.001) * (holds_light ? 1.0 : UNSEEN_PROBE_WEIGHT);
            sum += weight;
            const float share = weight / sum;
            if (u.y < share) {
                choice = ProbeChoice(slot, probe_position(cell + step, level), holds_light);
                u.y /= share;
            } else {
                u.y = (u.y - share) / (1.0 - share);
            }
            u.y = min(u.y, 0.99999);
        }
    }
    return choice;
}

#endif
