#ifndef DAPPLE_RENDER_SUBSURFACE_PASSES_H
#define DAPPLE_RENDER_SUBSURFACE_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/light_map/passes.h"
#include "render/view.h"

SHARED_BEGIN

struct SubsurfaceGather {
    GBufferTable surfaces;
    GeometryTable geometry;
    MaterialTable materials;
    LightMapTable map;
    IN(LightTexel) texels;
    IN(Hit) camera_hits;
    IN(uvec2) added;  // May be null
    OUT(uvec2) diffuse;
    uvec2 size;  // Of the first layer
    Moment moment;
    uint samples;
};

SHARED_END

#endif
