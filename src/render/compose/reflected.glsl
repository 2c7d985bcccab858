#ifndef DAPPLE_RENDER_COMPOSE_REFLECTED_GLSL
#define DAPPLE_RENDER_COMPOSE_REFLECTED_GLSL

#include "render/compose/passes.h"
#include "render/gbuffer/surfaces.glsl"

// The parts that VARIANT names of what a surface sends toward `wo`, under the denoised light of the pixel `index`.
vec3 reflected_light(LightingTable lighting, uint index, Bsdf bsdf, vec3 wo) {
    const vec3 sunlight = lighting.sun.irradiance * signal_at(lighting.sun_visibility, index);
    BsdfValue sunlit = BsdfValue(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0);
    if (HAS(SUN_LIGHTS) && sunlight != vec3(0.0)) {
        sunlit = evaluate_bsdf(bsdf, wo, lighting.sun.toward);
    }
    const vec3 albedo = diffuse_albedo(bsdf, wo);
    vec3 light = vec3(0.0);
    if ((VARIANT & COMPOSE_DIRECT) != 0u) {
        light += albedo * signal_at(lighting.direct, index) + sunlit.diffuse * sunlight;
    }
    if ((VARIANT & COMPOSE_BOUNCE) != 0u) {
        light += albedo * signal_at(lighting.bounce, index);
    }
    if ((VARIANT & COMPOSE_REFLECTIONS) != 0u && HAS(SPECULAR)) {
        light += specular_albedo(bsdf, wo) * signal_at(lighting.specular, index) + sunlit.specular * sunlight;
    }
    return light;
}

#endif
