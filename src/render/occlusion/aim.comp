#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/occlusion/passes.h"
#include "shading/random.glsl"

PARAMETERS(OcclusionAim);

void main() {
    Ray ray = SKIPPED_RAY;
    if (has_surface(pass.surfaces, this_pixel())) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(5u, pass.moment.seed));
        const vec3 face = surface.bsdf.face;
        const vec3 direction = basis_around(surface.bsdf.normal) * cosine_direction(u.xy);
        ray = Ray(surface.lifted.xyz, pass.radius, dot(direction, face) < 0.0 ? reflect(direction, face) : direction,
                  seeded(MASK_ALL & ~MASK_GLASS, uint(u.z * 65536.0)));
    }
    pass.rays.at[tiled_index()] = ray;
}
