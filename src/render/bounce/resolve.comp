#include "gpu/pixel_pass.glsl"
#include "render/bounce/passes.h"
#include "render/denoise/history.glsl"
#include "render/gather/gather.glsl"
#include "render/reflections/glossy.glsl"

#include "render/bounce/lobe.glsl"

PARAMETERS(BounceResolve);

vec3 radiance_along(uint ray, vec3 own_light) {
    if (IS_SET(pass.marched) && pass.marched.at[ray] != ABSENT) {
        const LitPixel met = pass.screen.at[pass.marched.at[ray]];
        return unpack_light(met.light).rgb * unpack_reflectance(met.albedo);
    }
    const Arrival arrival = arrival_along(pass.gathered, ray);
    return arrival.light + arrival.unlit_albedo * own_light;
}

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    if (has_surface(pass.surfaces, this_pixel())) {
        const vec3 own_light = light_in_history(pass.earlier_light, pass.ancestors.at[index]);
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const uint slot = pass.sources.slots.at[index];
        const uint rays = slot == ABSENT ? 0u : pass.rays_per_source;
        for (uint number = 0u; number < rays; ++number) {
            const uint ray = slot * rays + number;
            const vec3 radiance = radiance_along(ray, own_light) / float(rays);
            if (!HAS(DIFFUSE_TRANSMISSION) && (!HAS(SPECULAR) || is_glossy(surface.bsdf, pass.glossy_roughness))) {
                diffuse += radiance;
                continue;
            }
            const vec3 direction = pass.rays.at[ray].direction;
            const BsdfValue value = evaluate_bsdf(surface.bsdf, surface.wo, direction);
            const float pdf = max(bounce_pdf(surface, direction), 1e-4);
            diffuse += HAS(DIFFUSE_TRANSMISSION)
                           ? radiance * demodulate(value.diffuse / pdf, 1.0, diffuse_albedo(surface.bsdf, surface.wo))
                           : radiance;
            specular += radiance * demodulate(value.specular / pdf, 1.0, specular_albedo(surface.bsdf, surface.wo));
        }
        diffuse += signal_at(pass.added, index);
        if (rays == 0u) {
            diffuse = specular = own_light;
        }
        specular = is_glossy(surface.bsdf, pass.glossy_roughness) ? vec3(0.0) : specular;
    }
    pass.diffuse.at[index] = pack_light(diffuse);
    if (HAS(SPECULAR)) {
        pass.specular.at[index] = pack_light(specular);
    }
}
