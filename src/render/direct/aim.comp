// Draws light samples, keeps one by what it would give unshadowed (Talbot et al. 2005), and aims a shadow ray at it.
#include "gpu/list_pass.glsl"
#include "render/direct/passes.h"
#include "render/rate/sources.glsl"
#include "render/reflections/glossy.glsl"
#include "shading/random.glsl"

PARAMETERS(DirectAim);

struct Candidate {
    LightSample light;
    vec3 diffuse;
    vec3 specular;
};

Candidate draw(ivec2 pixel, Surface surface, vec3 diffuse_color, vec3 specular_color, uint frame, float u_group) {
    const Bsdf bsdf = surface.bsdf;
    const vec3 u = screen_noise(pixel, frame, scramble(2u, pass.moment.seed));
    const LightSample light =
        sample_lights(pass.world, receiver_at(surface.lifted.xyz, bsdf), pass.first_sun, u, u_group);
    const BsdfValue value = evaluate_bsdf(bsdf, surface.wo, light.direction);
    const float plain = dot(bsdf.face, light.direction) > 0.0 ? max(dot(bsdf.normal, light.direction), 0.0) / PI : 0.0;
    const bool glossy = is_glossy(bsdf, pass.glossy_roughness);
    const float share = glossy ? mis_weight(light.pdf, value.specular_pdf) : light.peak_share;
    // A white surface with the same lobe: a matte one would lay a haze over dark reflections.
    const float plain_gloss = glossy ? value.specular_pdf : plain;
    return Candidate(
        light, light.light * light.peak_share * demodulate(value.diffuse, plain, diffuse_color),
        HAS(SPECULAR) ? light.light * share * demodulate(value.specular, plain_gloss, specular_color) : vec3(0.0));
}

void main() {
    const uint slot = thread_index();
    if (slot >= pass.sources.count.at[0]) {
        return;
    }
    const ivec2 pixel = source_pixel(pass.sources, slot, pass.surfaces.size);
    const Surface surface = surface_at(pass.surfaces, pixel);
    const vec3 diffuse_color = diffuse_albedo(surface.bsdf, surface.wo);
    const vec3 specular_color = specular_albedo(surface.bsdf, surface.wo);
    Candidate kept = Candidate(NO_LIGHT, vec3(0.0), vec3(0.0));
    float kept_worth = 1.0;
    float sum = 0.0;
    for (uint drawn = 0u; drawn < pass.candidates; ++drawn) {
        const uint frame = pass.moment.frame * pass.candidates + drawn;
        const vec3 u = white_noise(scramble(pixel_index(pixel, pass.surfaces.size), frame + pass.moment.seed));
        const Candidate candidate = draw(pixel, surface, diffuse_color, specular_color, frame, u.x);
        const float worth = luminance(candidate.diffuse * (diffuse_color + 0.05) + candidate.specular * specular_color);
        sum += worth;
        if (u.y * sum < worth) {
            kept = candidate;
            kept_worth = worth;
        }
    }
    pass.rays.at[slot] =
        sum > 0.0 ? leaving_ray(surface.lifted, surface.bsdf.face, kept.light.direction, kept.light.reach, MASK_ALL)
                  : SKIPPED_RAY;
    const float scale = sum / (kept_worth * float(pass.candidates));
    pass.diffuse.at[slot] = pack_light(kept.diffuse * scale);
    if (HAS(SPECULAR)) {
        pass.specular.at[slot] = pack_light(kept.specular * scale);
    }
}
