#ifndef DAPPLE_RENDER_RASTER_MAP_GLSL
#define DAPPLE_RENDER_RASTER_MAP_GLSL

#include "gpu/pixels.glsl"
#include "render/raster/map.h"

// In the view's axes, so z is the depth.
vec3 seen_from(MapView view, vec3 point) {
    return (point - view.origin) * view.axes;
}

float perspective_divisor(MapView view, float depth) {
    return view.orthographic != 0u ? 1.0 : depth;
}

vec2 place_in(MapView view, vec3 seen) {
    return seen.xy / max(perspective_divisor(view, seen.z), 1e-20) * view.scale + view.offset;
}

float texel_width(MapView view, float depth) {
    return perspective_divisor(view, depth) / max(view.scale.x, view.scale.y);
}

vec3 point_in(MapView view, vec2 place, float depth) {
    return view.origin + view.axes * vec3((place - view.offset) / view.scale * perspective_divisor(view, depth), depth);
}

Ray map_ray(MapView view, vec2 place, uint flags) {
    const vec3 through = view.axes * vec3((place - view.offset) / view.scale, 1.0);
    return Ray(point_in(view, place, view.near), UNLIMITED_REACH,
               view.orthographic != 0u ? view.axes[2] : normalize(through), flags);
}

// Whether a place lies that many texels within the map.
bool is_within(vec2 place, uvec2 size, float margin) {
    return all(greaterThanEqual(place, vec2(margin))) && all(lessThan(place, vec2(size) - margin));
}

uint cube_face(vec3 direction) {
    const vec3 size = abs(direction);
    const uint axis = size.x >= max(size.y, size.z) ? 0u : (size.y >= size.z ? 1u : 2u);
    return 2u * axis + (direction[axis] < 0.0 ? 1u : 0u);
}

uint texel_index(MapTable map, uint view, ivec2 texel) {
    return view * map.size.x * map.size.y + pixel_index(clamp_pixel(texel, map.size), map.size);
}

// Of a map of depths.
float depth_at(MapTable map, uint index) {
    return uintBitsToFloat(min(map.texels.at[index], floatBitsToUint(UNLIMITED_REACH)));
}

// Of a visibility buffer.
float visible_depth(MapTable map, uint index) {
    const uint high = map.texels.at[2u * index + 1u];
    const uint bits = (high >> (map.id_bits - 32u)) << (map.id_bits + DEPTH_BITS - 64u);
    return high == ABSENT ? UNLIMITED_REACH : uintBitsToFloat(bits + LEAST_DEPTH) / map.depth_scale;
}

// With the depth as its distance.
Hit visible_triangle(MapTable map, uint index) {
    const uvec2 words = uvec2(map.texels.at[2u * index], map.texels.at[2u * index + 1u]);
    const uint above = words.y & ((1u << (map.id_bits - 32u)) - 1u);
    const uint instance = (words.x >> map.triangle_bits) | (above << (32u - map.triangle_bits));
    return Hit(words.y == ABSENT ? ABSENT : instance, words.x & ((1u << map.triangle_bits) - 1u),
               visible_depth(map, index));
}

#endif
