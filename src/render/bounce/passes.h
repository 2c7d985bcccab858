#ifndef DAPPLE_RENDER_BOUNCE_PASSES_H
#define DAPPLE_RENDER_BOUNCE_PASSES_H

#include "render/denoise/passes.h"
#include "render/gather/gathered.h"

SHARED_BEGIN

struct BounceAim {
    Surfaces surfaces;
    OUT(Ray) rays;
    Moment moment;
};

struct BounceResolve {
    Surfaces surfaces;
    GatheredTable gathered;
    IN(Ray) rays;
    IN(Footprint) footprints;
    IN(uvec2) earlier_light;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    float glossy_roughness;
};

SHARED_END

#endif
