#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/raster/cull.glsl"

PARAMETERS(RasterCullMeshlets);

PlacedInstance instance_of_thread() {
    const uint count = pass.counts.at[1];
    uint slot = 0u;
    for (uint step = 1u << findMSB(count); step > 0u; step >>= 1u) {
        const uint next = min(slot + step, count - 1u);
        slot = pass.instances.at[next].first_thread <= thread_index() ? next : slot;
    }
    return pass.instances.at[slot];
}

// In the mesh's own space, where the cone is round whatever the transform.
bool faces_away(MapView view, mat4x3 transform, MeshletBounds bounds) {
    const mat3 mesh_from_world = inverse(mat3(transform));
    if (view.orthographic != 0u) {
        return dot(normalize(mesh_from_world * view.axes[2]), bounds.axis) > bounds.spread;
    }
    const vec3 sight = bounds.box.center - mesh_from_world * (view.origin - transform[3]);
    return dot(sight, bounds.axis) > bounds.spread * length(sight) + length(bounds.box.reach) * (1.0 + bounds.spread);
}

void main() {
    if (thread_index() >= pass.counts.at[0]) {
        return;
    }
    const PlacedInstance placed = instance_of_thread();
    const uint meshlet = placed.first_meshlet + thread_index() - placed.first_thread;
    const MeshletBounds bounds = pass.cull.table.meshlet_bounds.at[meshlet];
    const mat4x3 transform = pass.cull.geometry.instances.at[placed.instance].world_from_mesh;
    uint state = placed.state;
    if (pass.cull.culls != 0u && (state & ITEM_SINGLE_SIDED) != 0u &&
        faces_away(pass.cull.views.at[state & ITEM_VIEW], transform, bounds)) {
        return;
    }
    if (survives(pass.cull, transform, bounds.box, state) &&
        (!is_second_pass(pass.cull) || (state & ITEM_WAS_HIDDEN) != 0u)) {
        const uint slot = append_slot(pass.count);
        pass.meshlets.at[slot] = PlacedMeshlet(placed.instance, state, meshlet);
        pass.large.at[slot] = uvec2(0u);
    }
}
