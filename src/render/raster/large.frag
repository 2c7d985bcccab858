#include "render/raster/texel.glsl"

layout(location = 0) in vec4 uvs;
layout(location = 1) in vec2 alpha_and_depth;
layout(location = 2) flat in uvec3 names;

void main() {
    offer(names, ivec2(gl_FragCoord.xy), alpha_and_depth.y, Paint(uvs, alpha_and_depth.x));
}
