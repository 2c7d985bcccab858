#include "gpu/pixel_pass.glsl"
#include "render/bounce/passes.h"
#include "render/gather/gather.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "shading/random.glsl"

#include "render/bounce/lobe.glsl"

PARAMETERS(BounceAim);

void main() {
    Ray ray = SKIPPED_RAY;
    if (has_surface(pass.surfaces, this_pixel())) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(3u, pass.moment.seed));
        const float side = u.z < backward_share(surface) ? -1.0 : 1.0;
        const vec3 direction = basis_around(surface.bsdf.normal) * cosine_direction(u.xy) * side;
        if (dot(direction, surface.bsdf.face) * side > 0.0) {
            const uint flags = gather_flags(scramble(tiled_index(), pass.moment.frame));
            ray = leaving_ray(surface.lifted, surface.bsdf.face, direction, UNLIMITED_REACH, flags);
        }
    }
    pass.rays.at[tiled_index()] = ray;
}
