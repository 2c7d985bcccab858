#include "gpu/pixel_pass.glsl"
#include "render/occlusion/passes.h"
#include "render/reflections/glossy.glsl"
#include "shading/random.glsl"

PARAMETERS(OcclusionResolve);

vec3 reflected_environment() {
    const Surface surface = surface_at(pass.surfaces, this_pixel());
    const vec3 u = screen_noise(this_pixel(), pass.moment.frame, scramble(4u, pass.moment.seed));
    const BsdfSample glossy = sample_specular(surface.bsdf, surface.wo, u);
    const vec3 sky =
        is_glossy(surface.bsdf, pass.glossy_roughness)
            ? environment_along(pass.lights, pass.first_sun, glossy.direction, glossy.sharp ? 0.0 : glossy.pdf)
            : environment_without_peaks(pass.lights.environment, glossy.direction);
    return sky * demodulate(glossy.weight, 1.0, specular_albedo(surface.bsdf, surface.wo));
}

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    const float open = 1.0 - pass.intensity * float(pass.blocked.at[tiled_index()]);
    if (VARIANT != OCCLUSION_OF_ENVIRONMENT) {
        pass.diffuse.at[index] = pack_light(vec3(open));
        return;
    }
    const vec3 direction = pass.rays.at[tiled_index()].direction;
    pass.diffuse.at[index] = pack_light(open * environment_without_peaks(pass.lights.environment, direction));
    if (HAS(SPECULAR)) {
        const vec3 reflected = has_surface(pass.surfaces, this_pixel()) ? reflected_environment() : vec3(0.0);
        pass.specular.at[index] = pack_light(open * reflected + signal_at(pass.highlights, index));
    }
}
