#ifndef DAPPLE_RENDER_PROBE_LIGHT_PASSES_H
#define DAPPLE_RENDER_PROBE_LIGHT_PASSES_H

#include "render/denoise/passes.h"
#include "render/probes/probe_table.h"
#include "shading/lights/light_table.h"
#include "trace/ray.h"

SHARED_BEGIN

// One pixel in each square of this many a side chooses a probe and checks that it can see it.
const uint PROBE_CELL_SIDE = 4u;

struct ProbeSighting {
    uint slot;  // ABSENT if there is none
    uint face;  // Of the surface that saw it, by pack_direction()
    vec3 from;
};
BUFFER_OF(ProbeSighting, 4);

// A VARIANT: diffuse rays for the cascades to be fitted to, in place of rays to probes.
const uint PROBE_LIGHT_SURVEY = 1u;

struct ProbeLightAim {
    GBufferTable surfaces;
    ProbeTable probes;
    OUT(Ray) rays;
    OUT(ProbeSighting) sightings;
    uvec2 cells;
    vec2 cell_size;
    Moment moment;
};

struct ProbeLightAsk {
    ProbeTable probes;
    IN(uint) blocked;
    OUT(ProbeSighting) sightings;
    OUT(uint) asked_at;
    uint count;
    uint round;
};

struct ProbeLightResolve {
    GBufferTable surfaces;
    ProbeTable probes;
    LightTable lights;
    IN(ProbeSighting) sightings;
    IN(Ancestor) ancestors;
    IN(uvec2) earlier_light;
    OUT(uvec2) diffuse;
    uvec2 cells;
};

SHARED_END

#endif
