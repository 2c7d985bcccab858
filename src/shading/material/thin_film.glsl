// Interference in a thin film (Belcour and Barla 2017), with the approximations of KHR_materials_iridescence.
#ifndef DAPPLE_SHADING_MATERIAL_THIN_FILM_GLSL
#define DAPPLE_SHADING_MATERIAL_THIN_FILM_GLSL

#include "shading/material/microfacets.glsl"

// The mean of cos(2 pi delay / wavelength) under each of the sRGB matching curves, for a delay in nanometres.
// The paper fits the CIE curves with four Gaussians in wave number (two for X), whose transforms are known.
vec3 fringe_color(float delay) {
    const vec4 centres = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 widths = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    const vec4 areas = vec4(5.4856, 4.4201, 5.2481, 0.97470) * sqrt(widths);
    const mat4x3 srgb_from_gaussians = mat4x3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259,
                                              -0.4985314, 0.0415560, 1.0572252, 3.2404542, -0.9692660, 0.0556434);
    const float phase = 2.0 * PI * delay;
    const vec4 fringes = cos(centres * phase) * exp(-widths * phase * phase);
    return (srgb_from_gaussians * (areas * fringes)) / (srgb_from_gaussians * areas);
}

// The reflectance of air, film and a base that by itself reflects `base` head on.
vec3 film_reflectance(float cosine, float film_ior, float thickness, vec3 base) {
    const float vanishing_thickness = 0.03;
    film_ior = mix(1.0, film_ior, smoothstep(0.0, vanishing_thickness, thickness));
    const float film_cosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / (film_ior * film_ior), 0.0));
    const vec3 amplitude = sqrt(min(base, 0.9999));
    const vec3 base_ior = (1.0 + amplitude) / (1.0 - amplitude);
    const vec3 inner_amplitude = (base_ior - film_ior) / (base_ior + film_ior);
    const float outer = mix(reflectance_of(film_ior), 1.0, schlick_weight(cosine));
    const vec3 inner = mix(inner_amplitude * inner_amplitude, vec3(1.0), schlick_weight(film_cosine));

    // Airy's sum to the second order. Each reflection off a denser medium turns the phase by half a cycle.
    const vec3 round_trip = min(outer * inner, 0.9999);
    const vec3 through = (1.0 - outer) * (1.0 - outer) * inner / (1.0 - round_trip);
    const vec3 echo = sqrt(round_trip) * sign(inner_amplitude);
    const float delay = 2.0 * film_ior * thickness * film_cosine;
    const vec3 fringes = echo * (echo * fringe_color(2.0 * delay) - fringe_color(delay));
    return clamp(outer + through + 2.0 * (through - (1.0 - outer)) * fringes, 0.0, 1.0);
}

#endif
