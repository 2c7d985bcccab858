// Morph targets, then linear blend skinning, as glTF orders them.
#include "geometry/deform.h"
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(Deform);

mat4x3 skin_matrix(uint vertex) {
    mat4x3 sum = mat4x3(pass.influence_sets == 0u ? 1.0 : 0.0);
    for (uint set = 0u; set < pass.influence_sets; ++set) {
        const Influence influence = pass.influences.at[set * pass.vertex_count + vertex];
        [[unroll]] for (int slot = 0; slot < 4; ++slot) {
            if (influence.weights[slot] != 0.0) {
                sum += pass.joints.at[bitfieldExtract(influence.joints[slot / 2], 16 * (slot % 2), 16)] *
                       influence.weights[slot];
            }
        }
    }
    return sum;
}

void main() {
    const uint vertex = thread_index();
    if (vertex >= pass.vertex_count) {
        return;
    }
    Displacement morph = Displacement(vec3(0.0), vec3(0.0), vec3(0.0));
    for (uint target = 0u; target < pass.target_count; ++target) {
        const float weight = pass.morph_weights.at[target];
        if (weight != 0.0) {
            const Displacement full = pass.displacements.at[target * pass.vertex_count + vertex];
            morph.position += weight * full.position;
            morph.normal += weight * full.normal;
            morph.tangent += weight * full.tangent;
        }
    }

    const mat4x3 skin = skin_matrix(vertex);
    pass.positions.at[pass.posed.previous_positions + vertex] = pass.positions.at[pass.posed.positions + vertex];
    pass.positions.at[pass.posed.positions + vertex] =
        skin * vec4(pass.positions.at[pass.rest.positions + vertex] + morph.position, 1.0);
    if (pass.rest.normals != ABSENT) {
        const uint bits = pass.directions.at[pass.rest.normals + vertex];
        pass.directions.at[pass.posed.normals + vertex] =
            bits == NO_DIRECTION ? bits
                                 : pack_direction(cofactors(mat3(skin)) * (unpack_direction(bits) + morph.normal));
    }
    if (pass.rest.tangents != ABSENT) {
        const uint bits = pass.directions.at[pass.rest.tangents + vertex];
        const vec3 tangent = mat3(skin) * (unpack_direction(bits) + morph.tangent);
        pass.directions.at[pass.posed.tangents + vertex] = pack_tangent(vec4(tangent, (bits & 1u) != 0u ? -1.0 : 1.0));
    }
}
