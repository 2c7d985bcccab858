// Follows each edge to its ends. The true line crosses the middle of the step at an end, and the middle of the edge
// itself; the areas that it cuts off the pixels are their blending weights (Reshetov 2009).
#include "gpu/pixel_pass.glsl"
#include "render/spatial/passes.h"

PARAMETERS(SpatialAreas);

const int LONGEST_SEARCH = 48;

// A step that is taller than a pixel is a corner, and is rounded only this much.
const float CORNER_ROUNDING = 0.25;

bool has_edge(ivec2 pixel, uint side) {
    return inside(pixel, pass.size) && (pass.edges.at[pixel_index(pixel, pass.size)] & side) != 0u;
}

struct End {
    float distance;  // In whole pixels beyond this one
    float height;    // Of the line there, into this pixel's row
};

// `along` is the edge's axis, and `way` is -1 or 1.
End find_end(ivec2 along, int way, uint side) {
    const ivec2 across = along.yx;
    const uint crossing = (EDGE_LEFT | EDGE_TOP) & ~side;
    for (int distance = 0; distance < LONGEST_SEARCH; ++distance) {
        const ivec2 last = this_pixel() + along * (way * distance);
        const ivec2 beyond = last + along * max(way, 0);  // A pixel owns the border before it
        const bool inward = has_edge(beyond, crossing);
        const bool outward = has_edge(beyond - across, crossing);
        if (inward || outward || !has_edge(last + along * way, side)) {
            const bool is_corner = distance > 0 && has_edge(inward ? beyond + across : beyond - 2 * across, crossing);
            return End(float(distance), 0.5 * (float(inward) - float(outward)) * (is_corner ? CORNER_ROUNDING : 1.0));
        }
    }
    return End(float(LONGEST_SEARCH), 0.0);
}

// Over this pixel, under the line that falls from an end to the edge's middle.
float area_from(End end, float half_length) {
    const vec2 left = max(half_length - end.distance - vec2(0.0, 1.0), 0.0);
    return end.height * (left.x * left.x - left.y * left.y) / (2.0 * half_length);
}

// What this pixel takes from the one across the edge, and what it gives.
vec2 areas_of(ivec2 along, uint side) {
    if (!has_edge(this_pixel(), side)) {
        return vec2(0.0);
    }
    const End before = find_end(along, -1, side);
    const End after = find_end(along, 1, side);
    const float half_length = 0.5 * (before.distance + after.distance + 1.0);
    const vec2 areas = vec2(area_from(before, half_length), area_from(after, half_length));
    return vec2(dot(max(areas, 0.0), vec2(1.0)), dot(max(-areas, 0.0), vec2(1.0)));
}

void main() {
    if (inside(this_pixel(), pass.size)) {
        pass.areas.at[pixel_index(this_pixel(), pass.size)] =
            packUnorm4x8(vec4(areas_of(ivec2(0, 1), EDGE_LEFT), areas_of(ivec2(1, 0), EDGE_TOP)));
    }
}
