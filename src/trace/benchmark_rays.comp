// A cosine-weighted ray and a ray to the sun from each camera hit.
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"
#include "trace/benchmark_rays.h"
#include "trace/candidate.h"

PARAMETERS(BenchmarkRays);

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    const Hit hit = pass.hits.at[index];
    const Ray camera = pass.camera.at[index];
    Ray diffuse = Ray(camera.origin, 0.0, camera.direction, 0u);
    if (hit.instance != ABSENT) {
        const Triangle triangle = triangle_of(pass.geometry, hit.instance, hit.triangle);
        const vec3 weights = weights_at(triangle, camera.origin + camera.direction * hit.distance, camera.direction);
        const vec3 normal = faceforward(triangle.front, camera.direction, triangle.front);
        // The normal plus a uniform point of the unit sphere is cosine-weighted.
        const vec2 random = unpackUnorm2x16(scramble(index));
        const float height = 2.0 * random.x - 1.0;
        const float angle = radians(360.0) * random.y;
        const vec3 sphere = vec3(vec2(cos(angle), sin(angle)) * sqrt(max(1.0 - height * height, 0.0)), height);
        diffuse = Ray(position_at(triangle.corners, weights) + normal * triangle.rounding, UNLIMITED_REACH,
                      normalize(normal + 0.999 * sphere), MASK_ALL | (index << RAY_SEED_SHIFT));
    }
    pass.diffuse.at[index] = diffuse;
    pass.shadow.at[index] = Ray(diffuse.origin, diffuse.reach, pass.toward_sun, diffuse.flags);
}
