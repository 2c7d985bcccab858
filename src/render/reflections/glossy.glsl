#ifndef DAPPLE_RENDER_REFLECTIONS_GLOSSY_GLSL
#define DAPPLE_RENDER_REFLECTIONS_GLOSSY_GLSL

#include "render/gbuffer/surfaces.glsl"

// Whether a surface gets a reflection ray of its own. Otherwise its diffuse ray serves for both.
bool is_glossy(Bsdf bsdf, float most_roughness) {
    return HAS(SPECULAR) && (bsdf.roughness < most_roughness || (HAS(TRANSMISSION) && bsdf.transmission > 0.0));
}

#endif
