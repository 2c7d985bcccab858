#ifndef DAPPLE_RENDER_VIEW_GLSL
#define DAPPLE_RENDER_VIEW_GLSL

#include "render/view.h"
#include "shading/hit.glsl"

bool is_orthographic(View view) {
    return (view.flags & VIEW_ORTHOGRAPHIC) != 0u;
}

// The point that is seen at a place in the picture and a depth, in the camera's axes.
vec3 unproject(View view, vec2 place, float depth) {
    return vec3((2.0 * place / vec2(view.size) - 1.0) * view.half_extent * (is_orthographic(view) ? 1.0 : depth),
                depth);
}

vec2 project(View view, vec3 point) {
    const vec2 flat_point = is_orthographic(view) ? point.xy : point.xy / max(point.z, 1e-20);
    return (flat_point / view.half_extent + 1.0) * 0.5 * vec2(view.size);
}

// Of a point in the camera's axes. Not above 0 if it is behind the camera.
float depth_of(View view, vec3 point) {
    return point.z;
}

// Whether every point is seen at the same place in the picture.
bool shows_the_same(View view, View other) {
    return view.axes == other.axes && view.origin == other.origin && view.half_extent == other.half_extent;
}

// The width and height of a pixel at a depth.
vec2 pixel_extent(View view, float depth) {
    return 2.0 * view.half_extent / vec2(view.size) * (is_orthographic(view) ? 1.0 : depth);
}

Ray camera_ray(View view, vec2 place, uint seed) {
    const vec3 direction = is_orthographic(view) ? view.axes[2] : normalize(view.axes * unproject(view, place, 1.0));
    const vec3 origin = view.origin + view.axes * unproject(view, place, view.near);
    return Ray(origin, UNLIMITED_REACH, direction, seeded(MASK_ALL | RAY_SKIPS_BACKS, seed));
}

// What a camera ray that meets nothing sees.
vec3 backdrop(View view, LightTable lights, vec3 direction) {
    if ((view.flags & VIEW_BACKGROUND) != 0u) {
        return view.background;
    }
    return environment_along(lights, 0u, direction, 0.0) + suns_along(lights, 0u, direction, 0.0, LIGHT_IN_SKY);
}

#endif
