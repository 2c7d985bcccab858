#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/sun/passes.h"
#include "shading/random.glsl"

PARAMETERS(SunAim);

void main() {
    Ray ray = SKIPPED_RAY;
    if (has_surface(pass.surfaces, this_pixel())) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(1u, pass.moment.seed));
        const LightSample light = sample_sun(pass.sun, u.xy);
        if (dot(receiver_at(surface.lifted.xyz, surface.bsdf).normal, light.direction) >= 0.0) {
            ray = leaving_ray(surface.lifted, surface.bsdf.face, light.direction, light.reach, MASK_ALL);
        }
    }
    pass.rays.at[tiled_index()] = ray;
}
