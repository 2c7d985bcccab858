#ifndef DAPPLE_RENDER_BOUNCE_PASSES_H
#define DAPPLE_RENDER_BOUNCE_PASSES_H

#include "render/denoise/passes.h"
#include "render/gather/gathered.h"

SHARED_BEGIN

// Rays start from a grid of square cells of pixels. With several rays for each cell, the grids are stacked.
struct RayGrid {
    uvec2 cells;
    uint cell_side;
    uint rays;
    Moment moment;
};

const uint BOUNCE_MARCHES = 1u;  // A VARIANT

struct BounceAim {
    GBufferTable surfaces;
    ScreenTable screen;
    IN(ProbeGrid) probe_grid;
    OUT(Ray) rays;
    OUT(uint) marched;  // The pixel that each ray has met, or ABSENT
    RayGrid grid;
    uint probe_resolution;
    float ray_length;  // In probe spacings; 0 for no limit
    uint march_steps;
};

struct BounceResolve {
    GBufferTable surfaces;
    GatheredTable gathered;
    IN(Ray) rays;
    IN(uint) marched;  // May be null
    IN(LitPixel) screen;
    IN(Ancestor) ancestors;
    IN(uvec2) earlier_light;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    RayGrid grid;
    float glossy_roughness;
};

SHARED_END

#endif
