// A thread for each triangle: drops it, draws it, or lists it as large. Hardware is slow at small triangles.
#include "gpu/list_pass.glsl"
#include "render/raster/texel.glsl"

bool is_skipped(MapView view, PlacedMeshlet placed, mat3 seen) {
    const vec3 across = cross(seen[1] - seen[0], seen[2] - seen[0]);
    const float toward = (view.orthographic != 0u ? -across.z : -dot(across, seen[0])) * determinant(view.axes) *
                         pass.geometry.instances.at[placed.instance].handedness;
    const bool is_front = toward > 0.0;
    return !(abs(toward) > 0.0) || max(seen[0].z, max(seen[1].z, seen[2].z)) <= view.near ||
           (is_front ? (pass.flags & RASTER_SKIPS_FRONTS) != 0u : (placed.state & ITEM_SINGLE_SIDED) != 0u);
}

void list_as_large() {
    const uint64_t bit = uint64_t(1) << gl_LocalInvocationIndex;
    if (atomicOr(WIDE(pass.large).at[group_index()], bit) == uint64_t(0)) {
        pass.with_large.at[atomicAdd(pass.vertex_count.at[0], MESHLET_VERTICES) / MESHLET_VERTICES] = group_index();
    }
}

// The corners are in subtexels from the centre of the `first` texel. Edges count as inside, so neighbours leave no gap.
void draw(MapView view, uvec3 names, uvec3 vertices, vec3 depths, ivec3 xs, ivec3 ys, ivec2 first, ivec2 last) {
    ivec3 row = xs.yzx * ys.zxy - xs.zxy * ys.yzx;
    const int side = sign(row.x + row.y + row.z);
    const ivec3 across = (ys.yzx - ys.zxy) * side * int(SUBTEXELS);
    const ivec3 down = (xs.zxy - xs.yzx) * side * int(SUBTEXELS);
    row *= side;

    const vec3 nearness = view.orthographic != 0u ? vec3(1.0) : depths.x / depths;
    mat3x4 uvs = mat3x4(0.0);
    vec3 alphas = vec3(1.0);
    if (is_tested(names.z)) {
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            const Paint paint = paint_of(names.x, vertices[corner]);
            uvs[corner] = paint.uvs;
            alphas[corner] = paint.alpha;
        }
    }
    for (int y = first.y; y <= last.y && side != 0; ++y, row += down) {
        // Each edge bounds the row on one side. Rounding may widen the span, and the exact test narrows it again.
        const vec3 crossings = -vec3(row) / vec3(mix(across, ivec3(1), equal(across, ivec3(0))));
        const vec3 starts = mix(vec3(0.0), crossings, greaterThan(across, ivec3(0)));
        const vec3 ends = mix(vec3(last.x - first.x), crossings, lessThan(across, ivec3(0)));
        const int end = int(floor(min(min(ends.x, ends.y), min(ends.z, float(last.x - first.x))) + 0.01));
        for (int x = int(ceil(max(largest(starts), 0.0) - 0.01)); x <= end; ++x) {
            const ivec3 edges = row + across * x;
            if ((edges.x | edges.y | edges.z) >= 0) {
                vec3 weights = vec3(edges) * nearness;
                weights /= weights.x + weights.y + weights.z;
                offer(names, ivec2(first.x + x, y), dot(weights, depths), Paint(uvs * weights, dot(alphas, weights)));
            }
        }
    }
}

void main() {
    if (group_index() >= pass.count.at[0]) {
        return;
    }
    const PlacedMeshlet placed = pass.meshlets.at[min(group_index(), pass.count.at[0] - 1u)];
    if (gl_LocalInvocationIndex >= pass.table.meshlets.at[placed.meshlet].count) {
        return;
    }
    const MapView view = pass.map.views.at[placed.state & ITEM_VIEW];
    const uint triangle = triangle_in(placed, gl_LocalInvocationIndex);
    const uvec3 vertices = vertices_of(placed.instance, triangle);
    mat3 seen;
    mat3x2 places;
    bool is_snapped = true;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        seen[corner] = seen_vertex(view, placed.instance, vertices[corner]);
        places[corner] = snapped_place(view, seen[corner]);
        is_snapped = is_snapped && can_snap(view, seen[corner], places[corner]);
    }
    if (is_skipped(view, placed, seen)) {
        return;
    }
    if (!is_snapped) {
        list_as_large();
        return;
    }
    const vec2 lower = min(places[0], min(places[1], places[2])) / SUBTEXELS;
    const vec2 upper = max(places[0], max(places[1], places[2])) / SUBTEXELS;
    const ivec2 first = max(ivec2(ceil(lower - 0.5)), 0);
    const ivec2 last = min(ivec2(floor(upper - 0.5)), ivec2(pass.map.size) - 1);
    if (any(greaterThan(first, last))) {
        return;
    }
    if (max(upper.x - lower.x, upper.y - lower.y) > pass.small_limit) {
        list_as_large();
        return;
    }
    const mat2x3 rows = transpose(places);
    const vec2 start = (vec2(first) + 0.5) * SUBTEXELS;
    draw(view, uvec3(placed.instance, triangle, placed.state), vertices, transpose(seen)[2], ivec3(rows[0] - start.x),
         ivec3(rows[1] - start.y), first, last);
}
