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
    const uint path = path_in_window(pass.paths, source, index % pass.paths.window);
    const PathVertex vertex = pass.vertices.at[row % pass.paths.bounces * pass.paths.paths + path];
    const vec4 sphere = pass.sources.at[source];
    pass.rays.at[index] = faces(vertex, sphere.xyz) ? ray_between(vertex.position, sphere.xyz, sphere.w) : NO_RAY;
}
