// Fills in the nodes or pixels whose parent is smooth. Of the four nearest parents, only those on the same surface
// count, and their weights are renormalised, so no light crosses an edge and none is lost beside one.
#include "gpu/pixel_pass.glsl"
#include "render/splat/nodes.glsl"

PARAMETERS(SplatUpsample);

const float LEAST_AGREEMENT = 0.85;

void main() {
    const uvec2 size = pass.surfaces.size;
    if (!inside(this_pixel(), splat_level_size(size, pass.level))) {
        return;
    }
    const ivec2 own = this_pixel() >> 1;
    const SplatNode parent = pass.nodes.at[node_index(size, pass.level + 1u, own)];
    if (parent.normal == NO_DIRECTION) {
        return;
    }
    const vec3 normal = unpack_direction(parent.normal);
    const float width = node_width(pass.surfaces, pass.view, pass.level + 1u, own);
    NodeLight sum = NodeLight(vec3(0.0), vec3(0.0));
    float total = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 step = ivec2(tap & 1, tap >> 1);
        const uint index = node_index(size, pass.level + 1u, own + step * (2 * (this_pixel() & 1) - 1));
        const SplatNode other = pass.nodes.at[index];
        if (tap == 0 ||
            (other.normal != NO_DIRECTION && dot(unpack_direction(other.normal), normal) > LEAST_AGREEMENT &&
             lie_together(other.point - parent.point, normal, width))) {
            const float weight = (step.x == 0 ? 0.75 : 0.25) * (step.y == 0 ? 0.75 : 0.25);
            const NodeLight lit = unpack_node_light(pass.node_light.at[index]);
            sum = NodeLight(sum.light + lit.light * weight, sum.toward + lit.toward * weight);
            total += weight;
        }
    }
    sum = NodeLight(sum.light / total, sum.toward / total);
    if (VARIANT != SPLAT_PIXELS) {
        pass.node_light.at[node_index(size, pass.level, this_pixel())] = pack_node_light(sum);
        return;
    }
    const vec3 tilt = surface_at(pass.surfaces, this_pixel()).bsdf.normal - normal;
    pass.pixel_light.at[pixel_index(this_pixel(), size)] =
        pack_light(sum.light * clamp(1.0 + dot(tilt, sum.toward), 0.0, 4.0));
}
