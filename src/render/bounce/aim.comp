#include "gpu/list_pass.glsl"
#include "render/bounce/passes.h"
#include "render/gather/gather.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/probes/probes.glsl"
#include "render/rate/sources.glsl"
#include "render/screen/screen.glsl"
#include "shading/random.glsl"

#include "render/bounce/lobe.glsl"

PARAMETERS(BounceAim);

// A longer stride would step over thin things.
const float PIXELS_PER_STEP = 2.5;

void main() {
    const uint slot = thread_index() / pass.rays_per_source;
    if (slot >= pass.sources.count.at[0]) {
        return;
    }
    const ivec2 pixel = source_pixel(pass.sources, slot, pass.surfaces.size);
    const uint index = pixel_index(pixel, pass.surfaces.size);
    const Surface surface = surface_at(pass.surfaces, pixel);
    const uint turn = pass.moment.frame * pass.rays_per_source + thread_index() % pass.rays_per_source;
    const vec3 u = screen_noise(pixel >> pass.cell_shift, turn, scramble(3u, pass.moment.seed));
    const float side = u.z < backward_share(surface) ? -1.0 : 1.0;
    const vec3 direction = basis_around(surface.bsdf.normal) * cosine_direction(u.xy) * side;
    const float spacing = local_spacing(pass.probe_grid.at[0], pass.probe_resolution, surface.lifted.xyz);
    Ray ray = SKIPPED_RAY;
    if (dot(direction, surface.bsdf.face) * side > 0.0) {
        const float reach = pass.ray_length > 0.0 ? min(pass.ray_length * spacing, UNLIMITED_REACH) : UNLIMITED_REACH;
        ray = leaving_ray(surface.lifted, surface.bsdf.face, direction, reach, gather_flags(scramble(index, turn)));
    }
    if (VARIANT == BOUNCE_MARCHES) {
        uint marched = ABSENT;
        if (ray.reach > 0.0 && side > 0.0 && IS_SET(pass.screen.pixels)) {
            const float depth = 1.0 / pass.surfaces.guides.at[index].inverse_depth;
            const float range = pixel_extent(pass.screen.view, depth).y * PIXELS_PER_STEP * float(pass.march_steps);
            float clear;
            marched = march(pass.screen, ray, min(min(range, spacing), 0.5 * ray.reach), pass.march_steps, u.z, clear);
            ray.origin += ray.direction * clear;
            ray.reach = marched == ABSENT ? ray.reach - clear : 0.0;
        }
        pass.marched.at[thread_index()] = marched;
    }
    pass.rays.at[thread_index()] = ray;
}
