// At the paths' last surface: keeps what their rays have found so far, and measures the mean albedo that rays meet
// there.
#include "gpu/list_pass.glsl"
#include "render/standalone/passes.h"
#include "shading/hit.glsl"

PARAMETERS(StandaloneTail);

void main() {
    const uint index = thread_index();
    if (index < pass.paths) {
        pass.before_last.at[index] = pass.radiance.at[index];
    }
    uvec4 own = uvec4(0u);
    if (index < pass.count.at[0] && pass.counts != 0u) {
        const Hit hit = pass.hits.at[index];
        own.w = 1u;
        if (hit.instance != ABSENT) {
            const Ray ray = pass.rays.at[index];
            const SurfacePoint point = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0)).point;
            const vec3 albedo =
                total_albedo(coarse_bsdf_at(pass.world.materials, point, -ray.direction), -ray.direction);
            own.xyz = uvec3(clamp(albedo, 0.0, 1.0) * TAIL_STEPS + 0.5);
        }
    }
    const uvec4 sum = subgroupAdd(own);
    if (subgroupElect() && sum.w != 0u) {
        [[unroll]] for (int word = 0; word < 4; ++word) { atomicAdd(pass.sums.at[word], sum[word]); }
    }
}
