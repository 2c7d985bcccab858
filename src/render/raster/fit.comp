// Bounds are found on the device, since that is where vertices are bent and a landscape's instances are placed.
#include "gpu/list_pass.glsl"
#include "render/raster/shapes.glsl"

PARAMETERS(RasterFit);

vec3 lower = vec3(3e38);
vec3 upper = vec3(-3e38);

void grow(RasterBox box) {
    lower = min(lower, box.center - box.reach);
    upper = max(upper, box.center + box.reach);
}

RasterBox grown_box() {
    return lower.x > upper.x ? RasterBox(vec3(0.0), vec3(-1.0))
                             : RasterBox(0.5 * (lower + upper), 0.5 * (upper - lower));
}

mat3 corners_of(RasterShape shape, uint entry) {
    const uvec3 vertices =
        pass.geometry.triangles.at[shape.triangles + pass.table.triangles.at[entry]] + shape.positions;
    IN(vec3) positions = pass.geometry.positions;
    return mat3(positions.at[vertices.x], positions.at[vertices.y], positions.at[vertices.z]);
}

// Zero for a triangle without area.
vec3 normal_of(mat3 corners) {
    const vec3 across = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return dot(across, across) > 0.0 ? normalize(across) : vec3(0.0);
}

MeshletBounds fit_meshlet(Meshlet meshlet) {
    const RasterShape shape = pass.table.shapes.at[meshlet.shape];
    vec3 axis = vec3(0.0);
    for (uint entry = 0u; entry < meshlet.count; ++entry) {
        const mat3 corners = corners_of(shape, meshlet.first + entry);
        lower = min(min(lower, corners[0]), min(corners[1], corners[2]));
        upper = max(max(upper, corners[0]), max(corners[1], corners[2]));
        axis += normal_of(corners);
    }
    axis /= max(length(axis), 1e-6);
    float cosine = 1.0;
    for (uint entry = 0u; entry < meshlet.count; ++entry) {
        cosine = min(cosine, dot(axis, normal_of(corners_of(shape, meshlet.first + entry))));
    }
    const float rounding = 0.01;
    return MeshletBounds(grown_box(), axis, cosine > 0.0 ? sqrt(max(1.0 - cosine * cosine, 0.0)) + rounding : 2.0);
}

void main() {
    const uint index = pass.first + thread_index();
    if (index >= pass.end) {
        return;
    }
    if (VARIANT == FIT_MESHLETS) {
        pass.meshlet_bounds.at[index] = fit_meshlet(pass.table.meshlets.at[index]);
        return;
    }
    if (VARIANT == FIT_SHAPES) {
        const RasterLevel full = pass.table.levels.at[pass.table.shapes.at[index].first_level];
        for (uint meshlet = 0u; meshlet < full.meshlet_count; ++meshlet) {
            grow(pass.table.meshlet_bounds.at[full.first_meshlet + meshlet].box);
        }
    } else {
        for (uint member = 0u; member < SECTOR_INSTANCES; ++member) {
            const uint instance = pass.table.members.at[index * SECTOR_INSTANCES + member];
            const uint shape = shape_of(pass.table, pass.geometry, instance);
            if (shape != ABSENT) {
                const mat4x3 transform = pass.geometry.instances.at[instance].world_from_mesh;
                grow(transformed(pass.table.shape_boxes.at[shape], mat3(transform), transform[3]));
            }
        }
    }
    pass.boxes.at[index] = grown_box();
}
