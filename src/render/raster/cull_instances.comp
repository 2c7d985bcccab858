// A group for each sector: lists the instances that may be seen, each at its level of detail.
#include "gpu/list_pass.glsl"
#include "render/raster/cull.glsl"
#include "render/raster/wide.glsl"

PARAMETERS(RasterCullInstances);

uint mask_of(uint material) {
    if ((material & MATERIAL_TRANSMITS) != 0u) {
        return MASK_GLASS;
    }
    return (material & MATERIAL_BLENDED) != 0u ? MASK_BLENDED : MASK_SOLID;
}

uint state_of(uint material) {
    const bool single_sided = (material & (MATERIAL_DOUBLE_SIDED | MATERIAL_SOLID)) == 0u;
    return (single_sided && (pass.flags & RAY_SKIPS_BACKS) != 0u ? ITEM_SINGLE_SIDED : 0u) |
           ((material & MATERIAL_MASKED) != 0u ? ITEM_MASKED : 0u) |
           ((material & MATERIAL_BLENDED) != 0u ? ITEM_BLENDED : 0u);
}

// The coarsest whose error stays within the limit even at the instance's nearest point.
RasterLevel level_for(MapView view, mat4x3 transform, uint shape) {
    const RasterBox seen = seen_box(view, transform, pass.cull.table.shape_boxes.at[shape]);
    const float stretch = max(length(transform[0]), max(length(transform[1]), length(transform[2])));
    const float allowed = pass.detail_error * texel_width(view, max(seen.center.z - seen.reach.z, view.near));
    const RasterShape entry = pass.cull.table.shapes.at[shape];
    uint level = entry.first_level;
    while (level + 1u < entry.first_level + entry.level_count &&
           pass.cull.table.levels.at[level + 1u].error * stretch < allowed) {
        ++level;
    }
    return pass.cull.table.levels.at[level];
}

void main() {
    if (group_index() >= pass.sector_count.at[0]) {
        return;
    }
    const uvec2 sector = pass.sectors.at[min(group_index(), pass.sector_count.at[0] - 1u)];
    const uint instance = pass.cull.table.members.at[sector.x * SECTOR_INSTANCES + gl_LocalInvocationIndex];
    const uint shape = shape_of(pass.cull.table, pass.cull.geometry, instance);
    if (shape == ABSENT) {
        return;
    }
    const uint material = pass.materials.at[pass.cull.geometry.instances.at[instance].material].flags;
    const mat4x3 transform = pass.cull.geometry.instances.at[instance].world_from_mesh;
    uint state = sector.y | state_of(material);
    if ((mask_of(material) & pass.flags) == 0u ||
        !survives(pass.cull, transform, pass.cull.table.shape_boxes.at[shape], state)) {
        return;
    }
    const RasterLevel level = level_for(pass.cull.views.at[state & ITEM_VIEW], transform, shape);

    // One atomic claims both a slot and a run of threads, so that the runs are in the order of the slots.
    const uvec2 claimed =
        unpackUint2x32(atomicAdd(WIDE(pass.counts).at[0], packUint2x32(uvec2(level.meshlet_count, 1u))));
    pass.instances.at[claimed.y] = PlacedInstance(instance, state, level.first_meshlet, claimed.x);
}
