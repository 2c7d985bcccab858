// Every test errs toward drawing, so that culling changes no texel.
//
// Occlusion takes two passes. The first draws what the last frame's depths do not hide. The second goes over the rest,
// against the depths that the first has left.
#ifndef DAPPLE_RENDER_RASTER_CULL_GLSL
#define DAPPLE_RENDER_RASTER_CULL_GLSL

#include "render/raster/map.glsl"
#include "render/raster/passes.h"
#include "render/raster/shapes.glsl"

const mat4x3 IN_THE_WORLD = mat4x3(1.0);

// In texels: more than vertices are moved by when they are snapped.
const float SNAPPING_MARGIN = 1.0 / 64.0;

// Of a depth: more than a map rounds it by.
const float DEPTH_MARGIN = 1e-3;

RasterBox seen_box(MapView view, mat4x3 transform, RasterBox box) {
    const RasterBox offset = transformed(box, mat3(transform), transform[3] - view.origin);
    const RasterBox seen = transformed(box, transpose(view.axes) * mat3(transform), seen_from(view, transform[3]));
    return RasterBox(seen.center, seen.reach + 1e-6 * length(abs(offset.center) + offset.reach + abs(view.origin)));
}

// The first and the last texel whose centres a box in the view's axes may cover. The first is greater if there is none.
ivec4 texels_under(MapView view, uvec2 size, RasterBox seen) {
    const vec3 lower = seen.center - seen.reach;
    const vec3 upper = seen.center + seen.reach;
    const float nearest = max(lower.z, view.near);
    if (upper.z < nearest) {
        return ivec4(0, 0, -1, -1);
    }
    const vec2 from = min(place_in(view, vec3(lower.xy, nearest)), place_in(view, vec3(lower.xy, upper.z)));
    const vec2 to = max(place_in(view, vec3(upper.xy, nearest)), place_in(view, upper));
    return ivec4(clamp(ceil(from - 0.5 - SNAPPING_MARGIN), vec2(0.0), vec2(size)),
                 clamp(floor(to - 0.5 + SNAPPING_MARGIN), vec2(-1.0), vec2(size) - 1.0));
}

bool covers_none(ivec4 texels) {
    return any(greaterThan(texels.xy, texels.zw));
}

bool is_hidden(PyramidTable pyramid, mat4x3 transform, RasterBox box) {
    if (!IS_SET(pyramid.depths)) {
        return false;
    }
    const RasterBox seen = seen_box(pyramid.view, transform, box);
    const ivec4 texels = texels_under(pyramid.view, pyramid.size, seen);
    if (covers_none(texels)) {
        return false;
    }
    // The finest level at which it is at most five squares wide.
    const int width = max(texels.z - texels.x, texels.w - texels.y);
    const uint level = min(uint(max(findMSB(width) / int(PYRAMID_SHIFT) - 1, 0)), PYRAMID_LEVELS - 1u);
    const ivec4 squares = texels >> (PYRAMID_SHIFT * (level + 1u));
    const uint start = pyramid_start(pyramid.size, level);
    const uvec2 size = pyramid_size(pyramid.size, level);
    float farthest = 0.0;
    for (int y = squares.y; y <= squares.w; ++y) {
        for (int x = squares.x; x <= squares.z; ++x) {
            farthest = max(farthest, pyramid.depths.at[start + pixel_index(ivec2(x, y), size)]);
        }
    }
    return (seen.center.z - seen.reach.z) * (1.0 - DEPTH_MARGIN) > farthest;
}

bool is_second_pass(CullTable cull) {
    return IS_SET(cull.current.depths);
}

// Whether this pass must look inside the box. It notes in `state` what the first pass has made of it.
bool survives(CullTable cull, mat4x3 transform, RasterBox box, inout uint state) {
    if (box.reach.x < 0.0 || cull.culls == 0u) {
        return box.reach.x >= 0.0;
    }
    const MapView view = cull.views.at[state & ITEM_VIEW];
    if (covers_none(texels_under(view, cull.size, seen_box(view, transform, box)))) {
        return false;
    }
    state |= is_hidden(cull.earlier, transform, box) ? ITEM_WAS_HIDDEN : 0u;
    return is_second_pass(cull) ? !is_hidden(cull.current, transform, box) : (state & ITEM_WAS_HIDDEN) == 0u;
}

#endif
