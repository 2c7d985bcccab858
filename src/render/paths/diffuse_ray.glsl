// For the methods that send one cosine-distributed ray from a surface, and share it with its rough reflection.
#ifndef DAPPLE_RENDER_PATHS_DIFFUSE_RAY_GLSL
#define DAPPLE_RENDER_PATHS_DIFFUSE_RAY_GLSL

#include "render/reflections/glossy.glsl"

#include "render/bounce/lobe.glsl"

// Skipped if a tilted normal has sent it into the surface.
Ray diffuse_ray(Surface surface, vec3 u, uint flags) {
    const float side = u.z < backward_share(surface) ? -1.0 : 1.0;
    const vec3 direction = basis_around(surface.bsdf.normal) * cosine_direction(u.xy) * side;
    return dot(direction, surface.bsdf.face) * side > 0.0
               ? leaving_ray(surface.lifted, surface.bsdf.face, direction, UNLIMITED_REACH, flags)
               : SKIPPED_RAY;
}

// With the surface's colours divided out.
struct LobeLight {
    vec3 diffuse;
    vec3 specular;  // None for a surface that has a glossy ray
};

LobeLight lobe_light(Surface surface, vec3 direction, vec3 radiance, float glossy_roughness) {
    LobeLight light = LobeLight(radiance, vec3(0.0));
    if (HAS(SPECULAR | DIFFUSE_TRANSMISSION)) {
        const BsdfValue value = evaluate_bsdf(surface.bsdf, surface.wo, direction);
        const float pdf = max(bounce_pdf(surface, direction), 1e-4);
        if (HAS(DIFFUSE_TRANSMISSION)) {
            light.diffuse *= demodulate(value.diffuse / pdf, 1.0, diffuse_albedo(surface.bsdf, surface.wo));
        }
        if (!is_glossy(surface.bsdf, glossy_roughness)) {
            light.specular =
                radiance * demodulate(value.specular / pdf, 1.0, specular_albedo(surface.bsdf, surface.wo));
        }
    }
    return light;
}

#endif
