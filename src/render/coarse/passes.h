#ifndef DAPPLE_RENDER_COARSE_PASSES_H
#define DAPPLE_RENDER_COARSE_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "trace/ray.h"

SHARED_BEGIN

// The VARIANTs of seat.comp, in order.
const uint SEAT_LOOK_BACK = 0u;
const uint SEAT_KEEP_HIDDEN = 1u;
const uint SEAT_APPROACH = 2u;
const uint SEAT_LAND = 3u;

struct CoarseSeat {
    GBufferTable surfaces;
    GeometryTable geometry;  // The coarse one
    OUT(Ray) rays;
    IN(uint) hidden;
    IN(Hit) hits;
    OUT(vec4) points;
    vec3 camera;
};

struct CoarseBeyond {
    IN(uint) count;
    IN(Ray) rays;
    IN(uint) transmittance;
    OUT(Ray) further;
    vec3 lower;
    vec3 upper;
};

struct CoarseJoin {
    IN(uint) count;
    IN(uint) further;
    OUT(uint) transmittance;
};

SHARED_END

#endif
