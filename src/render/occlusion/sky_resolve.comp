#include "gpu/pixel_pass.glsl"
#include "render/occlusion/passes.h"
#include "render/paths/diffuse_ray.glsl"

PARAMETERS(SkyResolve);

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    const Ray ray = pass.rays.at[tiled_index()];
    vec3 light = signal_at(pass.added, index);
    if (ray.reach > 0.0 && pass.blocked.at[tiled_index()] == 0u) {
        const vec3 sky = environment_without_peaks(pass.lights.environment, ray.direction);
        light += lobe_light(surface_at(pass.surfaces, this_pixel()), ray.direction, sky, 0.0).diffuse;
    }
    pass.diffuse.at[index] = pack_light(light);
}
