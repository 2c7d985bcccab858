// Large triangles without the hardware's rasteriser. Several groups share each listed meshlet, and take its rows in
// turn. Edges are found in homogeneous coordinates (Olano and Greer 1997), so nothing needs clipping.
#include "gpu/list_pass.glsl"
#include "render/raster/texel.glsl"

// In texels. These edges are rounded and those of small triangles are exact, so the two must overlap a little.
const float OVERLAP = 1.0 / 512.0;

// The first and the last texel that the part beyond the near plane may cover.
ivec4 texels_of(MapView view, mat3 corners, vec3 depths) {
    vec2 lower = vec2(pass.map.size);
    vec2 upper = vec2(0.0);
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        const int next = (corner + 1) % 3;
        const bool is_seen = depths[corner] > view.near;
        if (is_seen) {
            lower = min(lower, corners[corner].xy / corners[corner].z);
            upper = max(upper, corners[corner].xy / corners[corner].z);
        }
        if (is_seen != (depths[next] > view.near)) {
            const vec3 cut =
                mix(corners[corner], corners[next], (view.near - depths[corner]) / (depths[next] - depths[corner]));
            const vec2 place = cut.xy / max(perspective_divisor(view, view.near), 1e-20);
            lower = min(lower, place);
            upper = max(upper, place);
        }
    }
    return ivec4(clamp(floor(lower - 0.5), vec2(0.0), vec2(pass.map.size)),
                 clamp(ceil(upper - 0.5), vec2(-1.0), vec2(pass.map.size) - 1.0));
}

void draw(PlacedMeshlet placed, uint number) {
    const MapView view = pass.map.views.at[placed.state & ITEM_VIEW];
    mat3 corners;
    mat3x4 uvs;
    vec3 alphas;
    vec3 depths;
    uvec3 names;
    [[unroll]] for (uint which = 0u; which < 3u; ++which) {
        const Corner corner = corner_of(placed, number, which);
        corners[which] = corner.place;
        uvs[which] = corner.uvs;
        alphas[which] = corner.alpha_and_depth.x;
        depths[which] = corner.alpha_and_depth.y;
        names = corner.names;
    }
    const ivec4 texels = texels_of(view, corners, depths);
    [[unroll]] for (int which = 0; which < 3; ++which) {
        corners[which].xy -= (vec2(texels.xy) + 0.5) * corners[which].z;
    }
    const vec3 first_edge = cross(corners[1], corners[2]);
    const mat3 edges = transpose(mat3(first_edge, cross(corners[2], corners[0]), cross(corners[0], corners[1]))) *
                       sign(dot(corners[0], first_edge));
    const vec3 slack = (abs(edges[0]) + abs(edges[1])) * OVERLAP;
    const float width = float(texels.z - texels.x);
    const int turn = int((group_index() + number) % RASTER_GROUPS_PER_MESHLET);
    for (int y = texels.y + turn; y <= texels.w; y += int(RASTER_GROUPS_PER_MESHLET)) {
        const vec3 row = edges[1] * float(y - texels.y) + edges[2];
        const vec3 crossings =
            clamp(-(row + slack) / mix(edges[0], vec3(1.0), equal(edges[0], vec3(0.0))), -1.0, width + 1.0);
        const int start = int(max(largest(mix(vec3(0.0), crossings, greaterThan(edges[0], vec3(0.0)))), 0.0));
        const int end = int(min(1.0 - largest(-mix(vec3(width), crossings, lessThan(edges[0], vec3(0.0)))), width));
        for (int x = start + int(gl_LocalInvocationIndex); x <= end; x += int(GROUP_SIZE)) {
            const vec3 shares = row + edges[0] * float(x);
            const vec3 weights = max(shares, 0.0) / dot(max(shares, 0.0), vec3(1.0));
            const float depth = dot(weights, depths);
            if (all(greaterThanEqual(shares, -slack)) && depth > view.near) {
                offer(names, ivec2(texels.x + x, y), depth, Paint(uvs * weights, dot(alphas, weights)));
            }
        }
    }
}

void main() {
    const uint listed = group_index() / RASTER_GROUPS_PER_MESHLET;
    const uint last = pass.vertex_count.at[0] / MESHLET_VERTICES - 1u;
    if (listed > last) {
        return;
    }
    // Indices that all threads share are clamped, since lavapipe follows them even where no thread goes.
    const uint slot = pass.with_large.at[min(listed, last)];
    const PlacedMeshlet placed = pass.meshlets.at[slot];
    const uint last_number = pass.table.meshlets.at[placed.meshlet].count - 1u;
    for (uint word = 0u; word < 2u; ++word) {
        for (uint bits = pass.large.at[slot][word]; bits != 0u; bits &= bits - 1u) {
            draw(placed, min(32u * word + uint(findLSB(bits)), last_number));
        }
    }
}
