#include "gpu/pixel_pass.glsl"
#include "render/occlusion/passes.h"
#include "render/paths/diffuse_ray.glsl"
#include "shading/random.glsl"

PARAMETERS(OcclusionAim);

void main() {
    Ray ray = SKIPPED_RAY;
    if (has_surface(pass.surfaces, this_pixel())) {
        const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(5u, pass.moment.seed));
        ray = diffuse_ray(surface_at(pass.surfaces, this_pixel()), u,
                          seeded(MASK_ALL & ~MASK_GLASS, scramble(tiled_index(), pass.moment.frame)));
    }
    pass.rays.at[tiled_index()] = ray;
}
