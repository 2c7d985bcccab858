#include "gpu/pixel_pass.glsl"
#include "render/paths/diffuse_ray.glsl"
#include "render/probe_light/passes.h"
#include "render/probes/probes.glsl"
#include "shading/random.glsl"

PARAMETERS(ProbeLightAim);

void main() {
    if (!inside(this_pixel(), pass.cells)) {
        return;
    }
    const uint cell = pixel_index(this_pixel(), pass.cells);
    const vec3 within = white_noise(scramble(cell, pass.moment.frame + pass.moment.seed));
    const ivec2 pixel = clamp_pixel(ivec2((vec2(this_pixel()) + within.xy) * pass.cell_size), pass.surfaces.size);
    const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(6u, pass.moment.seed));
    Ray ray = SKIPPED_RAY;
    ProbeSighting sighting = ProbeSighting(ABSENT, NO_DIRECTION, vec3(0.0));
    if (has_surface(pass.surfaces, pixel)) {
        const Surface surface = surface_at(pass.surfaces, pixel);
        if (VARIANT == PROBE_LIGHT_SURVEY) {
            ray = diffuse_ray(surface, u, MASK_SOLID);
        } else {
            const ProbeChoice probe = choose_probe(pass.probes, surface.lifted.xyz, surface.bsdf.face, u.xy);
            const vec3 offset = probe.position - surface.lifted.xyz;
            ray = Ray(surface.lifted.xyz, length(offset), robust_normalize(offset), MASK_SOLID);
            sighting = ProbeSighting(probe.slot, pack_direction(surface.bsdf.face), surface.lifted.xyz);
        }
    }
    pass.rays.at[cell] = ray;
    if (VARIANT != PROBE_LIGHT_SURVEY) {
        pass.sightings.at[cell] = sighting;
    }
}
