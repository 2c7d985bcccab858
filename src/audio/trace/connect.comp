// A ray from each vertex to each source whose window holds its path.
#include "audio/trace/paths.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundConnect);

void main() {
    const uint index = thread_index();
    const uint row = index / pass.paths.window;
    const uint source = row / pass.paths.bounces;
    if (source >= pass.paths.sources) {
        return;
    }
    const uint bounce = row % pass.paths.bounces;
    const uint slot = index % pass.paths.window;
    Ray ray = NO_RAY;
    if (connection_weight(bounce, slot) > 0.0) {
        const PathVertex vertex =
            pass.vertices.at[bounce * pass.paths.paths + path_in_window(pass.paths, source, slot)];
        const vec4 sphere = pass.sources.at[source];
        ray = faces(vertex, sphere.xyz) ? ray_between(vertex.position, sphere.xyz, sphere.w) : NO_RAY;
    }
    pass.rays.at[index] = ray;
}
