#include "gpu/pixel_pass.glsl"
#include "render/bounce/passes.h"
#include "render/denoise/history.glsl"
#include "render/gather/gather.glsl"
#include "render/reflections/glossy.glsl"

#include "render/bounce/lobe.glsl"

PARAMETERS(BounceResolve);

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    if (pass.rays.at[tiled_index()].reach > 0.0) {
        const Arrival arrival = arrival_along(pass.gathered, tiled_index());
        diffuse = arrival.light;
        if (arrival.unlit_albedo != vec3(0.0) && IS_SET(pass.earlier_light)) {
            diffuse += arrival.unlit_albedo * light_in_history(pass.earlier_light, pass.footprints.at[index], pass.surfaces.size.x);
        }
        if (HAS(SPECULAR | DIFFUSE_TRANSMISSION)) {
            const Surface surface = surface_at(pass.surfaces, this_pixel());
            const vec3 direction = pass.rays.at[tiled_index()].direction;
            const BsdfValue value = evaluate_bsdf(surface.bsdf, surface.wo, direction);
            const float pdf = max(bounce_pdf(surface, direction), 1e-4);
            if (!is_glossy(surface.bsdf, pass.glossy_roughness)) {
                specular = diffuse * demodulate(value.specular / pdf, 1.0, specular_albedo(surface.bsdf, surface.wo));
            }
            diffuse *= demodulate(value.diffuse / pdf, 1.0, diffuse_albedo(surface.bsdf, surface.wo));
        }
    }
    pass.diffuse.at[index] = pack_light(diffuse);
    if (HAS(SPECULAR)) {
        pass.specular.at[index] = pack_light(specular);
    }
}
