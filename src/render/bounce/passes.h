#ifndef DAPPLE_RENDER_BOUNCE_PASSES_H
#define DAPPLE_RENDER_BOUNCE_PASSES_H

#include "render/denoise/passes.h"
#include "render/gather/gathered.h"
#include "render/rate/passes.h"

SHARED_BEGIN

const uint BOUNCE_MARCHES = 1u;  // A VARIANT

// Each source's rays follow one another.
struct BounceAim {
    GBufferTable surfaces;
    SourceTable sources;
    ScreenTable screen;
    IN(ProbeGrid) probe_grid;
    OUT(Ray) rays;
    OUT(uint) marched;  // The pixel that each ray has met, or ABSENT
    Moment moment;
    uint rays_per_source;
    uint cell_shift;  // 1 at half resolution, where the noise is spread over cells and not over pixels
    uint probe_resolution;
    float ray_length;  // In probe spacings; 0 for no limit
    uint march_steps;
};

struct BounceResolve {
    GBufferTable surfaces;
    SourceTable sources;
    GatheredTable gathered;
    IN(Ray) rays;
    IN(uint) marched;  // May be null
    IN(LitPixel) screen;
    IN(Ancestor) ancestors;
    IN(uvec2) earlier_light;
    IN(uvec2) added;  // May be null
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    uint rays_per_source;
    float glossy_roughness;
};

SHARED_END

#endif
