#ifndef DAPPLE_RENDER_DIRECT_PASSES_H
#define DAPPLE_RENDER_DIRECT_PASSES_H

#include "render/rate/passes.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

struct DirectAim {
    WorldTables world;
    GBufferTable surfaces;
    SourceTable sources;
    OUT(Ray) rays;
    OUT(uvec2) diffuse;  // These two are unshadowed, and for each source
    OUT(uvec2) specular;
    Moment moment;
    uint first_sun;
    uint candidates;
    float glossy_roughness;
};

struct DirectShadow {
    SourceTable sources;
    IN(uvec2) unshadowed_diffuse;
    IN(uvec2) unshadowed_specular;
    IN(uint) transmittance;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    uvec2 size;
};

SHARED_END

#endif
