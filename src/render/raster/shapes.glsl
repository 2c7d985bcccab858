#ifndef DAPPLE_RENDER_RASTER_SHAPES_GLSL
#define DAPPLE_RENDER_RASTER_SHAPES_GLSL

#include "render/raster/meshlet_table.h"

// ABSENT for an instance that shows nothing.
uint shape_of(MeshletTable table, GeometryTable geometry, uint instance) {
    if (instance == ABSENT || geometry.instances.at[instance].streams.triangles == ABSENT) {
        return ABSENT;
    }
    const uint positions = geometry.instances.at[instance].streams.positions;
    uint shape = 0u;
    for (uint step = 1u << findMSB(table.shape_count); step > 0u; step >>= 1u) {
        const uint next = min(shape + step, table.shape_count - 1u);
        shape = table.shapes.at[next].positions <= positions ? next : shape;
    }
    return shape;
}

// Holds the transformed box, rounding included.
RasterBox transformed(RasterBox box, mat3 linear, vec3 shift) {
    const mat3 sizes = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2]));
    const vec3 rounding = 1e-6 * (sizes * (abs(box.center) + box.reach) + abs(shift));
    return RasterBox(linear * box.center + shift, sizes * box.reach + rounding);
}

#endif
