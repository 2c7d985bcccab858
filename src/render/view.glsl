#ifndef DAPPLE_RENDER_VIEW_GLSL
#define DAPPLE_RENDER_VIEW_GLSL

#include "render/view.h"
#include "shading/hit.glsl"

bool is_orthographic(View view) {
    return (view.flags & VIEW_ORTHOGRAPHIC) != 0u;
}

bool is_panorama(View view) {
    return (view.flags & VIEW_PANORAMA) != 0u;
}

// A place in the picture, in the units of `half_extent`: for a panorama, the longitude and the angle below the horizon.
vec2 film_at(View view, vec2 place) {
    return (2.0 * place / vec2(view.size) - 1.0) * view.half_extent + view.center;
}

// The picture's right, down and depth at a place, in the camera's axes. They turn only in a panorama.
mat3 axes_at(View view, vec2 place) {
    if (!is_panorama(view)) {
        return mat3(1.0);
    }
    const vec2 sines = sin(film_at(view, place));
    const vec2 cosines = cos(film_at(view, place));
    const vec3 level = vec3(sines.x, 0.0, cosines.x);
    const vec3 down = vec3(0.0, 1.0, 0.0);
    return mat3(vec3(cosines.x, 0.0, -sines.x), down * cosines.y - level * sines.y, level * cosines.y + down * sines.y);
}

// The point that is seen at a place in the picture and a depth, in the camera's axes.
vec3 unproject(View view, vec2 place, float depth) {
    if (is_panorama(view)) {
        return axes_at(view, place)[2] * depth;
    }
    return vec3(film_at(view, place) * (is_orthographic(view) ? 1.0 : depth), depth);
}

// A panorama has every point within its edges. So the motion of one that crosses the seam spans the picture, and
// leads to its history as any other does.
vec2 project(View view, vec3 point) {
    vec2 film = is_orthographic(view) ? point.xy : point.xy / max(point.z, 1e-20);
    if (is_panorama(view)) {
        film = vec2(atan(point.x, point.z == 0.0 ? 1e-20 : point.z), atan(point.y, max(length(point.xz), 1e-20)));
    }
    return ((film - view.center) / view.half_extent + 1.0) * 0.5 * vec2(view.size);
}

// The way that something took across the picture, given the difference between two of its places.
vec2 shortest_way(View view, vec2 offset) {
    const float width = float(view.size.x);
    return is_panorama(view) ? vec2(offset.x - width * round(offset.x / width), offset.y) : offset;
}

// Of a point in the camera's axes. Not above 0 if it is behind the camera.
float depth_of(View view, vec3 point) {
    return is_panorama(view) ? length(point) : point.z;
}

// The direction in the world along which depth grows at a point.
vec3 forward_at(View view, vec3 point) {
    return is_panorama(view) ? normalize(point - view.origin) : view.axes[2];
}

// Whether every point is seen at the same place in the picture.
bool shows_the_same(View view, View other) {
    return view.axes == other.axes && view.origin == other.origin && view.half_extent == other.half_extent &&
           view.center == other.center;
}

// The width and height of a pixel at a depth: for a panorama, on the horizon.
vec2 pixel_extent(View view, float depth) {
    return 2.0 * view.half_extent / vec2(view.size) * (is_orthographic(view) ? 1.0 : depth);
}

// The same at a place, since a panorama's pixels narrow toward its poles.
vec2 pixel_extent(View view, vec2 place, float depth) {
    return pixel_extent(view, depth) * vec2(max(axes_at(view, place)[1].y, 1e-4), 1.0);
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
