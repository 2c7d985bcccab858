#include "gpu/append.glsl"
#include "gpu/pixel_pass.glsl"
#include "render/paths/diffuse_ray.glsl"
#include "render/paths/passes.h"
#include "shading/random.glsl"

PARAMETERS(PathsStart);

// Direct light has taken all that light samples can find. A ray of this density loses every weighing against them.
const float NEGLIGIBLE_DENSITY = 1e-12;

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    pass.radiance.at[index] = vec4(0.0);
    pass.stretches.at[index] = FirstStretch(NO_DIRECTION, 0.0, NO_DIRECTION);
    if (!has_surface(pass.surfaces, this_pixel())) {
        return;
    }
    const Surface surface = surface_at(pass.surfaces, this_pixel());
    const Bsdf bsdf = surface.bsdf;
    const vec3 u = screen_noise(this_pixel(), pass.turn, scramble(3u + VARIANT, pass.seed));
    const uint flags = seeded(MASK_ALL, scramble(index, pass.turn));
    Path path = Path(vec3(1.0), index, surface.lifted.xyz, NEGLIGIBLE_DENSITY,
                     pack_direction(receiver_at(surface.lifted.xyz, bsdf).normal), IN_AIR);
    Ray ray = SKIPPED_RAY;
    if (VARIANT != PATHS_GLOSSY) {
        ray = diffuse_ray(surface, u, flags);
    } else if (is_glossy(bsdf, pass.glossy_roughness)) {
        const BsdfSample glossy = sample_specular(bsdf, surface.wo, u);
        if (largest(glossy.weight) > 0.0 && !(surface.refraction_taken && glossy.sharp && glossy.through_glass)) {
            ray = leaving_ray(surface.lifted, bsdf.face, glossy.direction, UNLIMITED_REACH, flags);
            path.throughput = demodulate(glossy.weight, 1.0, specular_albedo(bsdf, surface.wo));
            path.pdf = glossy.sharp ? 0.0 : glossy.pdf;
        }
    }
    if (ray.reach > 0.0) {
        const uint slot = append_slot(pass.count);
        pass.rays.at[slot] = ray;
        pass.paths.at[slot] = path;
    }
}
