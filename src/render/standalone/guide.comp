#include "gpu/list_pass.glsl"
#include "render/standalone/passes.h"
#include "shading/hit.glsl"

PARAMETERS(StandaloneGuide);

const bool FIRST = VARIANT == STANDALONE_FIRST_SURFACE;
const float MIRROR_ROUGHNESS = 0.08;

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const uint path = FIRST ? index : pass.paths.at[index].number;
    const Hit hit = pass.hits.at[index];
    PathGuide guide = PathGuide(vec3(0.0), NO_DIRECTION, vec3(0.0), hit.instance == ABSENT ? 0.0 : -hit.distance);
    if (!FIRST) {
        guide = pass.guides.at[path];
        if (guide.distance >= 0.0) {
            return;
        }
    }
    guide.seen = pass.radiance.at[path].rgb;
    guide.distance = abs(guide.distance);
    guide.albedo = vec3(0.0);
    if (hit.instance != ABSENT) {
        const Ray ray = pass.rays.at[index];
        const SurfacePoint point = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0)).point;
        const Bsdf bsdf = bsdf_at(pass.world.materials, point, -ray.direction);
        const vec3 albedo = total_albedo(bsdf, -ray.direction);
        guide.albedo = FIRST ? albedo : albedo * min(pass.paths.at[index].throughput, 1.0);
        if (FIRST) {
            guide.normal = pack_direction(bsdf.normal);
        }
        if (bsdf.roughness < MIRROR_ROUGHNESS &&
            largest(diffuse_albedo(bsdf, -ray.direction)) < 0.1 * largest(albedo)) {
            guide.distance = -guide.distance;
        }
    }
    pass.guides.at[path] = guide;
}
