#ifndef DAPPLE_RENDER_OCCLUSION_PASSES_H
#define DAPPLE_RENDER_OCCLUSION_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "shading/lights/light_table.h"
#include "trace/ray.h"

SHARED_BEGIN

struct OcclusionAim {
    GBufferTable surfaces;
    OUT(Ray) rays;
    Moment moment;
    float radius;
};

// A VARIANT: multiply by the environment, and give the reflection too.
const uint OCCLUSION_OF_ENVIRONMENT = 1u;

struct OcclusionResolve {
    GBufferTable surfaces;
    LightTable lights;
    IN(Ray) rays;
    IN(uint) blocked;
    IN(uvec2) highlights;  // May be null
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;  // May be null
    Moment moment;
    uint first_sun;
    float intensity;
    float glossy_roughness;
};

struct SkyResolve {
    GBufferTable surfaces;
    LightTable lights;
    IN(Ray) rays;
    IN(uint) blocked;
    IN(uvec2) added;  // May be null
    OUT(uvec2) diffuse;
};

struct RoughReflection {
    GBufferTable surfaces;
    IN(uvec2) diffuse;
    OUT(uvec2) specular;
    float glossy_roughness;
};

SHARED_END

#endif
