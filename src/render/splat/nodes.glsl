#ifndef DAPPLE_RENDER_SPLAT_NODES_GLSL
#define DAPPLE_RENDER_SPLAT_NODES_GLSL

#include "render/gbuffer/surfaces.glsl"
#include "render/splat/passes.h"
#include "render/view.glsl"

// Triangles' normals decide what is smooth, or a normal map would send every pixel to the finest level. The light that
// is found for a node therefore comes with its direction, and each pixel applies its own normal.
struct NodeLight {
    vec3 light;   // Irradiance / pi
    vec3 toward;  // Its dot product with a normal is the factor for a surface that is turned that way
};

uvec4 pack_node_light(NodeLight lit) {
    return uvec4(pack_light(lit.light), packHalf2x16(lit.toward.xy), packHalf2x16(lit.toward.zz));
}

NodeLight unpack_node_light(uvec4 bits) {
    return NodeLight(unpack_light(bits.xy).rgb, vec3(unpackHalf2x16(bits.z), unpackHalf2x16(bits.w).x));
}

uint node_index(uvec2 size, uint level, ivec2 node) {
    const uvec2 nodes = splat_level_size(size, level);
    return splat_level_start(size, level) + pixel_index(clamp_pixel(node, nodes), nodes);
}

// In the world, at the depth of the node's first pixel.
float node_width(GBufferTable surfaces, View view, uint level, ivec2 node) {
    const float inverse_depth = surfaces.guides.at[pixel_index(node << level, surfaces.size)].inverse_depth;
    return pixel_extent(view, 1.0 / max(inverse_depth, 1e-30)).y * float(1u << level);
}

// In a node's widths: how far another point may lie off its plane, and along it, to count as the same surface.
const float PLANE_TOLERANCE = 0.5;
const float SLANT_TOLERANCE = 8.0;

bool lie_together(vec3 offset, vec3 normal, float width) {
    return abs(dot(offset, normal)) < PLANE_TOLERANCE * width && length(offset) < SLANT_TOLERANCE * width;
}

#endif
