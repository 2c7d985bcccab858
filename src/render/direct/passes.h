#ifndef DAPPLE_RENDER_DIRECT_PASSES_H
#define DAPPLE_RENDER_DIRECT_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

struct DirectAim {
    WorldTables world;
    GBufferTable surfaces;
    OUT(Ray) rays;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    Moment moment;
    uint first_sun;
    uint candidates;
    float glossy_roughness;
};

struct DirectShadow {
    IN(uint) transmittance;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    uvec2 size;
};

SHARED_END

#endif
