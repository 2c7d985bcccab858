// The shader that a material's deformation is appended to when the scene is loaded. docs/worlds.md describes deform().
#include "geometry/crowd_table.h"
#include "geometry/directions.h"
#include "gpu/list_pass.glsl"

PARAMETERS(CustomDeform);

struct Deformation {
    float time;
    float touch;
    vec3 toucher;
    vec3 normal;
    vec2 uv;
};

vec3 deform(vec3 position, Deformation at);

void main() {
    const uint vertex = thread_index();
    if (vertex >= pass.vertex_count) {
        return;
    }
    const uint bits = pass.source_normals == ABSENT ? NO_DIRECTION : pass.directions.at[pass.source_normals + vertex];
    const vec3 normal = bits == NO_DIRECTION ? vec3(0.0, 1.0, 0.0) : unpack_direction(bits);
    const Deformation at = Deformation(pass.time, pass.touch, pass.toucher, normal,
                                       pass.posed.uvs == ABSENT ? vec2(0.0) : pass.uvs.at[pass.posed.uvs + vertex]);
    const vec3 position = pass.positions.at[pass.posed.positions + vertex] + pass.center;
    const vec3 moved = deform(position, at);
    if (!any(isnan(moved))) {
        pass.positions.at[pass.posed.positions + vertex] = clamp(moved - pass.center, pass.lower, pass.upper);
    }

    // The normal follows two points beside this one.
    if (bits != NO_DIRECTION) {
        const vec3 right = normalize(cross(abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
        const vec3 turned = cross(deform(position + right * pass.step, at) - moved,
                                  deform(position + cross(normal, right) * pass.step, at) - moved);
        pass.directions.at[pass.posed.normals + vertex] = pack_direction(turned);
    }
}
