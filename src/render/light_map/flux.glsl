#ifndef DAPPLE_RENDER_LIGHT_MAP_FLUX_GLSL
#define DAPPLE_RENDER_LIGHT_MAP_FLUX_GLSL

#include "render/light_map/passes.h"
#include "render/raster/map.glsl"
#include "shading/hit.glsl"

// The intensity of matte patches for each unit of their flux, times pi. `facing` is the direction's dot product with
// their mean normal, and `flatness` that normal's length; what it lacks goes all round.
float matte_spread(float facing, float flatness) {
    return max(facing, 0.0) + 0.25 * max(1.0 - flatness, 0.0);
}

// The area across one texel's ray, at a distance along it.
float beam_area(MapView view, Ray ray, float distance) {
    const float depth = seen_from(view, ray.origin + ray.direction * distance).z;
    const float width = texel_width(view, depth);
    return width * width * dot(ray.direction, view.axes[2]);
}

// That arrives at a texel's hit.
vec3 texel_flux(LightTable lights, LightMapTable map, uint texel) {
    const uint number = texel / (map.side * map.side);
    const MapView view = map.views.at[number];
    const LightSource source = map.sources.at[number];
    const Ray ray = map.rays.at[texel];
    const float way = map.hits.at[texel].distance;
    const vec3 point = ray.origin + ray.direction * way;
    vec3 irradiance = source.intensity;
    if (HAS(POINT_LIGHTS) && source.kind == SOURCE_LAMP) {
        irradiance = sample_point_light(lights, source.lamp, point, vec2(0.0)).light;
    } else if (source.kind == SOURCE_EMITTER) {
        const vec3 offset = point - view.origin;
        const float facing = dot(source.axis, ray.direction);
        const float flatness = length(source.axis);
        const bool has_back = (source.flags & LIGHT_TWO_SIDED) != 0u;
        irradiance *= matte_spread(has_back ? abs(facing) : facing, flatness) / max(dot(offset, offset), 1e-30);
    }
    return irradiance * beam_area(view, ray, way);
}

#endif
