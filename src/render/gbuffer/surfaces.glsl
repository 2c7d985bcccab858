#ifndef DAPPLE_RENDER_GBUFFER_SURFACES_GLSL
#define DAPPLE_RENDER_GBUFFER_SURFACES_GLSL

#include "gpu/pixels.glsl"
#include "render/gbuffer/surfaces.h"
#include "shading/hit.glsl"
#include "shading/packing.glsl"

struct Surface {
    vec4 lifted;
    vec3 wo;
    Bsdf bsdf;
    bool refraction_taken;
};

bool has_surface(GBufferTable surfaces, ivec2 pixel) {
    return inside(pixel, surfaces.size) && surfaces.guides.at[pixel_index(pixel, surfaces.size)].inverse_depth > 0.0;
}

Surface surface_at(GBufferTable surfaces, ivec2 pixel) {
    const uint index = pixel_index(pixel, surfaces.size);
    const uint view = surfaces.views.at[index];
    Surface surface;
    surface.lifted = surfaces.points.at[index];
    surface.wo = unpack_direction(view);
    surface.bsdf = load_bsdf(surfaces.bsdfs, index, surfaces.size.x * surfaces.size.y, surface.wo);
    surface.refraction_taken = (view & REFRACTION_TAKEN) != 0u;
    if (HAS(SPECULAR) && (view & REFLECTION_TAKEN) != 0u) {
        surface.bsdf = without_sharp_lobes(surface.bsdf);
    }
    return surface;
}

// Black if there is no such signal.
vec3 signal_at(IN(uvec2) signal, uint index) {
    return IS_SET(signal) ? unpack_light(signal.at[index]).rgb : vec3(0.0);
}

// Light is denoised with the surface's colour divided out. This much is added to every colour first, so that a black
// texel still tells its neighbours how much light it gets.
const float DARKEST_ALBEDO = 0.002;

// `plain` is what a white surface would have given in place of `reflected`.
vec3 demodulate(vec3 reflected, float plain, vec3 albedo) {
    return (reflected + DARKEST_ALBEDO * plain) / (albedo + DARKEST_ALBEDO);
}

#endif
