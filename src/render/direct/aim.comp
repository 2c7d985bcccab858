// Draws light samples, keeps one by what it would give unshadowed (Talbot et al. 2005), and aims a shadow ray at it.
#include "gpu/pixel_pass.glsl"
#include "render/direct/passes.h"
#include "render/reflections/glossy.glsl"
#include "shading/random.glsl"

PARAMETERS(DirectAim);

struct Candidate {
    LightSample light;
    vec3 diffuse;
    vec3 specular;
};

Candidate draw(Surface surface, vec3 diffuse_color, vec3 specular_color, uint frame) {
    const Bsdf bsdf = surface.bsdf;
    const vec3 u = screen_noise(this_pixel(), frame, scramble(2u, pass.moment.seed));
    const float u_group = white_noise(scramble(tiled_index(), frame + pass.moment.seed)).x;
    const LightSample light =
        sample_lights(pass.world, receiver_at(surface.lifted.xyz, bsdf), pass.first_sun, u, u_group);
    const BsdfValue value = evaluate_bsdf(bsdf, surface.wo, light.direction);
    const float plain = dot(bsdf.face, light.direction) > 0.0 ? max(dot(bsdf.normal, light.direction), 0.0) / PI : 0.0;
    const float share =
        is_glossy(bsdf, pass.glossy_roughness) ? mis_weight(light.pdf, value.specular_pdf) : light.peak_share;
    return Candidate(
        light, light.light * light.peak_share * demodulate(value.diffuse, plain, diffuse_color),
        HAS(SPECULAR) ? light.light * share * demodulate(value.specular, plain, specular_color) : vec3(0.0));
}

void main() {
    Ray ray = SKIPPED_RAY;
    Candidate kept = Candidate(NO_LIGHT, vec3(0.0), vec3(0.0));
    float scale = 0.0;
    if (has_surface(pass.surfaces, this_pixel())) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const vec3 diffuse_color = diffuse_albedo(surface.bsdf, surface.wo);
        const vec3 specular_color = specular_albedo(surface.bsdf, surface.wo);
        float sum = 0.0;
        float kept_worth = 1.0;
        for (uint drawn = 0u; drawn < pass.candidates; ++drawn) {
            const uint frame = pass.moment.frame * pass.candidates + drawn;
            const Candidate candidate = draw(surface, diffuse_color, specular_color, frame);
            const float worth =
                luminance(candidate.diffuse * (diffuse_color + 0.05) + candidate.specular * specular_color);
            sum += worth;
            if (white_noise(scramble(tiled_index(), frame + pass.moment.seed)).y * sum < worth) {
                kept = candidate;
                kept_worth = worth;
            }
        }
        if (sum > 0.0) {
            scale = sum / (kept_worth * float(pass.candidates));
            ray = leaving_ray(surface.lifted, surface.bsdf.face, kept.light.direction, kept.light.reach, MASK_ALL);
        }
    }
    pass.rays.at[tiled_index()] = ray;
    if (inside(this_pixel(), pass.surfaces.size)) {
        const uint index = pixel_index(this_pixel(), pass.surfaces.size);
        pass.diffuse.at[index] = pack_light(kept.diffuse * scale);
        if (HAS(SPECULAR)) {
            pass.specular.at[index] = pack_light(kept.specular * scale);
        }
    }
}
