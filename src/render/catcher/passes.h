#ifndef DAPPLE_RENDER_CATCHER_PASSES_H
#define DAPPLE_RENDER_CATCHER_PASSES_H

#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

// Sums over a pixel's samples. This list and the rays are in tiled order.
struct Caught {
    float on_catcher;
    float on_others;
    float open_light;  // That the catcher would get if nothing stood in the way
    float light;
};
BUFFER_OF(Caught, 16);

// Each pixel has two rays, a list apart: toward a light, and into the environment.
struct CatcherAim {
    WorldTables world;
    IN(uint) catches;  // For each instance
    IN(Ray) camera_rays;
    IN(Hit) hits;
    OUT(Ray) rays;
    OUT(float) offered;
    OUT(Caught) sums;
    uint count;
    uint turn;
    uint seed;
};

struct CatcherAdd {
    IN(float) offered;
    IN(uint) transmittance;
    OUT(Caught) sums;
    uint count;
};

struct CatcherMatte {
    IN(Caught) sums;
    IN(vec4) picture;
    OUT(vec4) matte;
    uvec2 size;
    float samples;
};

SHARED_END

#endif
