// Makes one level's nodes from the last, and lists each surface at the coarsest level where it is smooth.
#include "gpu/pixel_pass.glsl"
#include "render/splat/nodes.glsl"

PARAMETERS(SplatPyramid);

const float LEAST_AGREEMENT = 0.96;

// Returns whether it is still to be lit. A leaf is lit on both sides, so only by itself.
bool child_at(ivec2 child, out SplatNode node) {
    node = SplatNode(vec3(0.0), NO_DIRECTION);
    if (VARIANT != SPLAT_PIXELS) {
        node = pass.nodes.at[node_index(pass.surfaces.size, pass.level - 1u, child)];
        return node.normal != NO_DIRECTION && inside(child, splat_level_size(pass.surfaces.size, pass.level - 1u));
    }
    if (!has_surface(pass.surfaces, child)) {
        return false;
    }
    const Surface surface = surface_at(pass.surfaces, child);
    node = SplatNode(surface.lifted.xyz,
                     translucent_chance(surface.bsdf) > 0.0 ? NO_DIRECTION : pack_direction(surface.bsdf.face));
    return true;
}

void main() {
    const uvec2 size = splat_level_size(pass.surfaces.size, pass.level);
    if (!inside(this_pixel(), size)) {
        return;
    }
    SplatNode children[4];
    uint unlit = 0u;
    vec3 point = vec3(0.0);
    vec3 normal = vec3(0.0);
    [[unroll]] for (int child = 0; child < 4; ++child) {
        unlit |= child_at(2 * this_pixel() + ivec2(child & 1, child >> 1), children[child]) ? 1u << child : 0u;
        point += 0.25 * children[child].point;
        normal += unpack_direction(children[child].normal);
    }
    normal = robust_normalize(normal);
    const float width = node_width(pass.surfaces, pass.view, pass.level, this_pixel());
    bool is_smooth = unlit == 15u && pass.level <= pass.top_level;
    [[unroll]] for (int child = 0; child < 4; ++child) {
        is_smooth = is_smooth && children[child].normal != NO_DIRECTION &&
                    dot(unpack_direction(children[child].normal), normal) > LEAST_AGREEMENT &&
                    lie_together(2.0 * (children[child].point - point), normal, width);
    }
    pass.nodes.at[node_index(pass.surfaces.size, pass.level, this_pixel())] =
        SplatNode(point, is_smooth ? pack_direction(normal) : NO_DIRECTION);

    const bool lists_itself = is_smooth && pass.level == pass.top_level;
    const uint entries = is_smooth ? uint(lists_itself) : uint(bitCount(unlit));
    const uint in_subgroup = subgroupAdd(entries);
    uint slot = 0u;
    if (subgroupElect() && in_subgroup > 0u) {
        slot = atomicAdd(pass.count.at[0], in_subgroup);
    }
    slot = subgroupBroadcastFirst(slot) + subgroupExclusiveAdd(entries);
    if (lists_itself) {
        pass.list.at[slot] =
            (pass.level << SPLAT_LEVEL_SHIFT) | node_index(pass.surfaces.size, pass.level, this_pixel());
    }
    [[unroll]] for (int child = 0; child < 4; ++child) {
        const ivec2 place = 2 * this_pixel() + ivec2(child & 1, child >> 1);
        if (!is_smooth && (unlit & (1u << child)) != 0u) {
            pass.list.at[slot++] = VARIANT == SPLAT_PIXELS ? pixel_index(place, pass.surfaces.size)
                                                           : ((pass.level - 1u) << SPLAT_LEVEL_SHIFT) |
                                                                 node_index(pass.surfaces.size, pass.level - 1u, place);
        }
    }
}
