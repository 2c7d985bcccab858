#ifndef DAPPLE_RENDER_REFLECTIONS_PASSES_H
#define DAPPLE_RENDER_REFLECTIONS_PASSES_H

#include "render/gather/gathered.h"
#include "render/rate/passes.h"

SHARED_BEGIN

struct GlossyRay {
    uvec2 weight;  // By pack_light()
    uint slot;     // In the queue, or ABSENT
};
BUFFER_OF(GlossyRay, 4);

struct ReflectionsAim {
    GBufferTable surfaces;
    SourceTable sources;
    IN(ProbeGrid) probe_grid;
    OUT(uint) count;
    OUT(Ray) rays;
    OUT(RayOrigin) origins;
    OUT(GlossyRay) aimed;  // For each source
    Moment moment;
    float glossy_roughness;
    uint probe_resolution;
    float ray_length;  // Of diffuse rays, in probe spacings; 0 for no limit
};

struct ReflectionsResolve {
    SourceTable sources;
    GatheredTable gathered;
    IN(Hit) hits;
    IN(GlossyRay) aimed;
    IN(uvec2) bounce_light;
    IN(uvec2) highlights;  // May be null
    OUT(uvec2) specular;
    OUT(float) distances;
    uvec2 size;
};

SHARED_END

#endif
