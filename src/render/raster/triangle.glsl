// What the compute rasteriser and the hardware's stages share. They snap vertices alike, so no crack opens between a
// small triangle and a large one.
#ifndef DAPPLE_RENDER_RASTER_TRIANGLE_GLSL
#define DAPPLE_RENDER_RASTER_TRIANGLE_GLSL

#include "geometry/features.h"
#include "render/raster/map.glsl"
#include "render/raster/passes.h"

PARAMETERS(RasterDraw);

const float SUBTEXELS = 256.0;

// Beyond this many texels, a float cannot hold a snapped place.
const float FARTHEST_SNAPPED = 30000.0;

// What a cutout's test reads: both sets of texture coordinates, and the vertex colour's alpha.
struct Paint {
    vec4 uvs;
    float alpha;
};

bool is_tested(uint state) {
    return (state & (ITEM_MASKED | ITEM_BLENDED)) != 0u;
}

uint triangle_in(PlacedMeshlet placed, uint number) {
    return pass.table.triangles.at[pass.table.meshlets.at[placed.meshlet].first + number];
}

uvec3 vertices_of(uint instance, uint triangle) {
    return pass.geometry.triangles.at[pass.geometry.instances.at[instance].streams.triangles + triangle];
}

vec3 seen_vertex(MapView view, uint instance, uint vertex) {
    const mat4x3 transform = pass.geometry.instances.at[instance].world_from_mesh;
    const vec3 position = pass.geometry.positions.at[pass.geometry.instances.at[instance].streams.positions + vertex];
    precise const vec3 offset = transform[0] * position.x + transform[1] * position.y + transform[2] * position.z +
                                (transform[3] - view.origin);
    const mat3 rows = transpose(view.axes);
    precise const vec3 seen = rows[0] * offset.x + rows[1] * offset.y + rows[2] * offset.z;
    return seen;
}

// In subtexels.
vec2 snapped_place(MapView view, vec3 seen) {
    precise const vec2 place = seen.xy / max(perspective_divisor(view, seen.z), 1e-20) * view.scale + view.offset;
    return round(place * SUBTEXELS);
}

bool can_snap(MapView view, vec3 seen, vec2 snapped) {
    return seen.z > view.near && max(abs(snapped.x), abs(snapped.y)) < FARTHEST_SNAPPED * SUBTEXELS;
}

Paint paint_of(uint instance, uint vertex) {
    const Streams streams = pass.geometry.instances.at[instance].streams;
    Paint paint = Paint(vec4(0.0), 1.0);
    if (HAS(VERTEX_UVS) && streams.uvs != ABSENT) {
        paint.uvs.xy = pass.geometry.uvs.at[streams.uvs + vertex];
    }
    if (HAS(VERTEX_SECOND_UVS) && streams.second_uvs != ABSENT) {
        paint.uvs.zw = pass.geometry.uvs.at[streams.second_uvs + vertex];
    }
    if (HAS(VERTEX_COLORS) && streams.colors != ABSENT) {
        paint.alpha = unpackHalf2x16(pass.geometry.colors.at[streams.colors + vertex].y).y;
    }
    return paint;
}

// A corner of a large triangle.
struct Corner {
    vec4 position;  // As the hardware takes it
    vec3 place;     // In texels, homogeneous
    vec4 uvs;
    vec2 alpha_and_depth;
    uvec3 names;  // The instance, the triangle and the state
};

Corner corner_of(PlacedMeshlet placed, uint number, uint which) {
    const MapView view = pass.map.views.at[placed.state & ITEM_VIEW];
    const uint triangle = triangle_in(placed, number);
    const uint vertex = vertices_of(placed.instance, triangle)[which];
    const vec3 seen = seen_vertex(view, placed.instance, vertex);
    const vec2 snapped = snapped_place(view, seen);
    const float w = perspective_divisor(view, seen.z);
    const vec2 place = can_snap(view, seen, snapped) ? snapped / SUBTEXELS * w : seen.xy * view.scale + view.offset * w;
    const float z = (seen.z - view.near) * (view.orthographic != 0u ? pass.map.depth_scale : 0.5);
    const Paint paint = is_tested(placed.state) ? paint_of(placed.instance, vertex) : Paint(vec4(0.0), 1.0);
    return Corner(vec4(2.0 * place / vec2(pass.map.size) - w, z, w), vec3(place, w), paint.uvs,
                  vec2(paint.alpha, seen.z), uvec3(placed.instance, triangle, placed.state));
}

#endif
