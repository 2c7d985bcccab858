// Notes what each of the host's rays has met, and sends it on through that surface.
#include "audio/trace/paths.glsl"
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundCross);

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    Touch touch = Touch(vec4(1.0), vec3(0.0), UNLIMITED_REACH, 0u, ABSENT, uvec2(0u));
    if (VARIANT != FIRST_CROSSING) {
        touch = pass.touches.at[index];
    }
    const Hit hit = pass.hits.at[index];
    Ray ray = NO_RAY;
    if (hit.instance != ABSENT) {
        ray = pass.rays.at[index];
        const Triangle triangle = triangle_of(pass.world.geometry, hit.instance, hit.triangle);
        const uint material = pass.world.geometry.instances.at[hit.instance].material;
        const bool enters = dot(triangle.front, ray.direction) < 0.0;
        const vec3 normal = enters ? triangle.front : -triangle.front;
        if (VARIANT == FIRST_CROSSING) {
            touch.normal = normal;
            touch.distance = hit.distance;
            touch.material = material;
        }
        // A wall counts once, whether it is one sheet or the two faces of a solid.
        if (enters || touch.entered != material) {
            touch.transmitted *= pass.world.surfaces.at[material].transmitted;
        }
        touch.entered = enters ? material : ABSENT;
        const vec3 weights = weights_at(triangle, ray.origin + ray.direction * hit.distance, ray.direction);
        ray.origin = position_at(triangle.corners, weights) - normal * triangle.rounding;
        ray.reach = index < pass.piercing ? max(ray.reach - hit.distance, 0.0) : 0.0;
    }
    pass.rays.at[index] = ray;
    pass.touches.at[index] = touch;
}
