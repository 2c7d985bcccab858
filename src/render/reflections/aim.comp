#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/probes/probes.glsl"
#include "render/rate/sources.glsl"
#include "render/reflections/glossy.glsl"
#include "render/reflections/passes.h"
#include "shading/random.glsl"

PARAMETERS(ReflectionsAim);

// The narrower the lobe, the further a ray goes before the probes' blur can stand in for what it would meet.
float reach_of(Surface surface) {
    const float spacing = local_spacing(pass.probe_grid.at[0], pass.probe_resolution, surface.lifted.xyz);
    const float lobe = max(surface.bsdf.roughness * surface.bsdf.roughness, 1e-6);
    return pass.ray_length > 0.0 ? min(pass.ray_length * spacing / lobe, UNLIMITED_REACH) : UNLIMITED_REACH;
}

// A ray that is reflected inside solid glass goes straight out, where the light itself would be turned again and again.
// A lamp that it happens to point at would be a false glare, so it counts as a ray of the widest lobe.
float density_of(BsdfSample glossy, Bsdf bsdf) {
    const bool trapped = HAS(TRANSMISSION) && bsdf.layers.solid && bsdf.layers.from_behind && !glossy.through_glass;
    return glossy.sharp ? (trapped ? 1.0 / (2.0 * PI) : 0.0) : glossy.pdf;
}

GlossyRay aim(ivec2 pixel) {
    const Surface surface = surface_at(pass.surfaces, pixel);
    const Bsdf bsdf = surface.bsdf;
    const vec3 albedo = specular_albedo(bsdf, surface.wo);
    if (!is_glossy(bsdf, pass.glossy_roughness) || largest(albedo) <= 0.0) {
        return GlossyRay(uvec2(0u), ABSENT);
    }
    const vec3 u = screen_noise(pixel, pass.moment.frame, scramble(4u, pass.moment.seed));
    const BsdfSample glossy = sample_specular(bsdf, surface.wo, u);
    if (largest(glossy.weight) <= 0.0 || (surface.refraction_taken && glossy.sharp && glossy.through_glass)) {
        return GlossyRay(uvec2(0u), ABSENT);
    }
    const uint slot = append_slot(pass.count);
    const uint flags = gather_flags(scramble(pixel_index(pixel, pass.surfaces.size), pass.moment.frame));
    pass.rays.at[slot] = leaving_ray(surface.lifted, bsdf.face, glossy.direction, reach_of(surface), flags);
    pass.origins.at[slot] =
        RayOrigin(density_of(glossy, bsdf), pack_direction(receiver_at(surface.lifted.xyz, bsdf).normal));
    return GlossyRay(pack_light(demodulate(glossy.weight, 1.0, albedo)), slot);
}

void main() {
    if (thread_index() < pass.sources.count.at[0]) {
        pass.aimed.at[thread_index()] = aim(source_pixel(pass.sources, thread_index(), pass.surfaces.size));
    }
}
