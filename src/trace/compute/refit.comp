// Fits nodes to children that have been fitted already, and moves their triangles to the deformed positions.
#include "gpu/list_pass.glsl"
#include "trace/compute/passes.h"

PARAMETERS(Refit);

Box refit_leaf(uint triangle) {
    Box box = empty_box();
    for (uint word = 0u; (word & LAST_IN_LEAF) == 0u; ++triangle) {
        const uvec3 vertices = pass.corners.at[triangle];
        const mat3 corners =
            mat3(pass.positions.at[vertices.x], pass.positions.at[vertices.y], pass.positions.at[vertices.z]);
        word = floatBitsToUint(pass.triangles.at[3u * triangle].w);
        [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
            pass.triangles.at[3u * triangle + axis].xyz = transpose(corners)[axis];
        }
        box = box_around(box, triangle_box(corners));
    }
    return box;
}

Box refit_child(uint link) {
    if (link == LINK_END) {
        return empty_box();
    }
    if (is_node(link)) {
        return pass.boxes.at[link];
    }
    if (is_triangles(link)) {
        return refit_leaf(link & LINK_INDEX);
    }
    const TreeObject object = pass.objects.at[link & LINK_INDEX];
    return transformed_box(pass.instances.at[object.first_instance].world_from_mesh, pass.boxes.at[object.root]);
}

void main() {
    if (thread_index() >= pass.count) {
        return;
    }
    const uint index = pass.schedule.at[pass.first + thread_index()];
    const TreeNode node = pass.nodes.at[index];
    Box whole = empty_box();
    for (uint pair = 0u; pair < 2u; ++pair) {
        const uvec2 links = uvec2(link_of(node, 2u * pair), link_of(node, 2u * pair + 1u));
        const Box first = refit_child(links.x);
        const Box second = refit_child(links.y);
        pass.nodes.at[index].pairs[pair] = pack_pair(first, second, links);
        whole = box_around(whole, box_around(first, second));
    }
    pass.boxes.at[index] = whole;
}
