#ifndef DAPPLE_RENDER_SUN_PASSES_H
#define DAPPLE_RENDER_SUN_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "shading/lights/light_table.h"
#include "trace/ray.h"

SHARED_BEGIN

struct SunAim {
    GBufferTable surfaces;
    OUT(Ray) rays;
    Sun sun;
    Moment moment;
};

struct SunResolve {
    IN(Ray) rays;
    IN(uint) transmittance;
    OUT(uvec2) visibility;
    uvec2 size;
};

struct SunSharpen {
    IN(Guide) guides;
    IN(uvec2) denoised;
    OUT(uvec2) visibility;  // The frame's own, on entry
    uvec2 size;
    float least_sharpness;
};

SHARED_END

#endif
