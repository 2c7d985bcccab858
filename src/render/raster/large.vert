// Without mesh shaders, every listed meshlet gets all its vertices, and those of small triangles fall on one point.
#include "render/raster/triangle.glsl"

layout(location = 0) out vec4 uvs;
layout(location = 1) out vec2 alpha_and_depth;
layout(location = 2) flat out uvec3 names;

void main() {
    const uint vertex = uint(gl_VertexIndex);
    const uint slot = pass.with_large.at[vertex / MESHLET_VERTICES];
    const uint number = vertex % MESHLET_VERTICES / 3u;
    Corner corner = Corner(vec4(2.0, 2.0, 0.0, 1.0), vec3(0.0), vec4(0.0), vec2(0.0), uvec3(0u));
    if (((pass.large.at[slot][number / 32u] >> (number % 32u)) & 1u) != 0u) {
        corner = corner_of(pass.meshlets.at[slot], number, vertex % 3u);
    }
    gl_Position = corner.position;
    uvs = corner.uvs;
    alpha_and_depth = corner.alpha_and_depth;
    names = corner.names;
}
