// Answers rays that run along a map's lines of sight, as a tracer would have.
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"
#include "render/raster/map.glsl"
#include "render/raster/passes.h"

PARAMETERS(RasterHits);

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    const Ray ray = pass.rays.at[index];
    const uint number = VARIANT == HITS_IN_ORDER ? index / (pass.map.size.x * pass.map.size.y)
                                                 : (VARIANT == HITS_THROUGH_CUBE ? cube_face(ray.direction) : 0u);
    const MapView view = pass.map.views.at[number];
    const vec3 start = seen_from(view, ray.origin);
    const vec3 heading = ray.direction * view.axes;
    const vec2 place = clamp(place_in(view, view.orthographic != 0u ? start : heading), 0.0, 1e6);
    Hit hit =
        visible_triangle(pass.map, VARIANT == HITS_IN_ORDER ? index : texel_index(pass.map, number, ivec2(place)));
    hit.instance = ray.reach > 0.0 ? hit.instance : ABSENT;
    hit.distance = max(hit.distance - start.z, 0.0) / heading.z;
    if ((VARIANT == HITS_THROUGH_CUBE || pass.map.id_bits > 64u - DEPTH_BITS) && hit.instance != ABSENT) {
        // The ray passes between the texels' centres, or the depth has given up bits to the instances.
        const Triangle triangle = triangle_of(pass.geometry, hit.instance, hit.triangle);
        const float exact = dot(triangle.corners[0] - ray.origin, triangle.front) / dot(ray.direction, triangle.front);
        hit.distance = abs(exact - hit.distance) < 0.1 * hit.distance ? exact : hit.distance;
    }
    pass.hits.at[index] = hit;
}
