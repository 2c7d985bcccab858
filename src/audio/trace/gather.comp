// Sums what the paths bring from each source, and how fast they lose it. The order is fixed, so the sums repeat.
#include "audio/trace/paths.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundGather);

// A vertex right beside a source would be a rare and huge sample.
const float NEAREST_SQUARED = 0.3 * 0.3;

// By which each further bounce counts less for the moment at which reverberation begins.
const float ONSET_FADING = 0.25;

shared vec4 rows[GROUP_SIZE][SUM_COUNT];

vec4 sums[SUM_COUNT];

// A path stands for 4 pi / window of the listener's sphere, and a matte surface spreads its energy over pi.
float path_weight() {
    return 4.0 / float(pass.paths.window);
}

void add_path(uint source, uint slot) {
    const uint path = path_in_window(pass.paths, source, slot);
    const vec3 center = pass.sources.at[source].xyz;
    vec4 before = vec4(0.0);
    float travelled = 0.0;
    float was_seen = 0.0;
    float onset_weight = 1.0;
    float middle_energy = 0.0;
    vec3 direction = vec3(0.0);
    for (uint bounce = 0u; bounce < pass.paths.bounces; ++bounce) {
        const PathVertex vertex = pass.vertices.at[bounce * pass.paths.paths + path];
        if (bounce % STRETCH == 0u) {
            direction = first_direction(pass.paths, path, bounce / STRETCH);
        }
        // The first legs depend on where the listener stands more than on the room.
        const float is_late = 2u * bounce >= pass.paths.bounces ? 1.0 : 0.0;
        const float has_leg = bounce % STRETCH != 0u ? is_late : 0.0;  // A stretch starts with another generation
        const vec4 after = vertex.leaving * has_leg;
        const vec4 legs[3] = vec4[](before * has_leg, after, after * (vertex.travelled - travelled));
        [[unroll]] for (uint column = 0u; column < 3u; ++column) {
            sums[SUM_ALL_LEGS + column] += legs[column];
            sums[SUM_SEEN_LEGS + column] += legs[column] * was_seen;
        }
        before = vertex.leaving;
        travelled = vertex.travelled;

        const bool is_blocked = pass.blocked.at[connection_index(pass.paths, source, bounce, slot)] != 0u;
        was_seen = faces(vertex, center) && !is_blocked ? connection_weight(bounce, slot) : 0.0;
        const float span = max(distance(center, vertex.position), 1e-6);
        const float cosine = dot(center - vertex.position, vertex.normal) / span;
        const vec4 energy = vertex.reflected * exp(-pass.air * (travelled + span)) *
                            (was_seen * cosine / max(span * span, NEAREST_SQUARED));
        const vec4 late = energy * abs(vertex.late_share);
        sums[SUM_ENERGY] += late;
        sums[SUM_LAST_HALF] += energy * is_late;
        sums[SUM_ONSET].xy += vec2(travelled + span, 1.0) * (onset_weight * (late.y + late.z));
        middle_energy += late.y + late.z;
        sums[SUM_DIRECTION] += vec4(direction, 1.0) * (late.y + late.z);
        onset_weight *= ONSET_FADING;
    }

    sums[SUM_ONSET].z += middle_energy * middle_energy * path_weight();
}

void main() {
    const uint lane = gl_LocalInvocationID.x;
    const uint source = group_index() / pass.groups;
    [[unroll]] for (uint column = 0u; column < SUM_COUNT; ++column) { sums[column] = vec4(0.0); }
    for (uint slot = group_index() % pass.groups * GROUP_SIZE + lane; slot < pass.paths.window;
         slot += pass.groups * GROUP_SIZE) {
        add_path(source, slot);
    }
    [[unroll]] for (uint column = 0u; column < SUM_COUNT; ++column) { rows[lane][column] = sums[column]; }
    barrier();
    if (lane < SUM_COUNT) {
        vec4 total = vec4(0.0);
        for (uint row = 0u; row < GROUP_SIZE; ++row) {
            total += rows[row][lane];
        }
        pass.sums.at[group_index() * SUM_COUNT + lane] = total * path_weight();
    }
}
