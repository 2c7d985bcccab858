// Marks the borders between pixels that differ enough to show a step (after Jimenez et al. 2012, SMAA).
#include "gpu/pixel_pass.glsl"
#include "render/spatial/passes.h"
#include "shading/hit.glsl"

PARAMETERS(SpatialEdges);

// Contrast is relative, so that it does not depend on the exposure.
const float LEAST_CONTRAST = 0.12;

// Beside an edge that is this many times stronger, a weak one is not seen, and would only cut the strong one short.
const float MASKING = 2.0;

vec4 color_at(ivec2 offset) {
    return pass.picture.at[pixel_index(clamp_pixel(this_pixel() + offset, pass.size), pass.size)];
}

float contrast(vec4 first, vec4 second) {
    const vec4 difference = abs(first - second);
    return max(largest(difference.rgb) / (largest(first.rgb) + largest(second.rgb) + 1e-30), difference.a);
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const vec4 center = color_at(ivec2(0));
    const vec4 left = color_at(ivec2(-1, 0));
    const vec4 top = color_at(ivec2(0, -1));
    const vec2 own = vec2(contrast(center, left), contrast(center, top));
    uint edges = 0u;
    if (max(own.x, own.y) > LEAST_CONTRAST) {
        const vec2 ahead = vec2(contrast(center, color_at(ivec2(1, 0))), contrast(center, color_at(ivec2(0, 1))));
        const vec2 behind = vec2(contrast(left, color_at(ivec2(-2, 0))), contrast(top, color_at(ivec2(0, -2))));
        const vec2 strongest = max(own, max(ahead, behind));
        const float least = max(LEAST_CONTRAST, max(strongest.x, strongest.y) / MASKING);
        edges = (own.x > least ? EDGE_LEFT : 0u) | (own.y > least ? EDGE_TOP : 0u);
    }
    pass.edges.at[pixel_index(this_pixel(), pass.size)] = edges;
}
