#ifndef DAPPLE_RENDER_PATHS_PASSES_H
#define DAPPLE_RENDER_PATHS_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/reference/passes.h"

SHARED_BEGIN

const uint PATHS_GLOSSY = 1u;  // A VARIANT of all three passes

// The first stretch of a pixel's path.
struct FirstStretch {
    uint direction;  // NO_DIRECTION if it has no path
    float distance;  // UNLIMITED_REACH to the sky
    uint normal;     // Of the triangle that it meets, on its side
};
BUFFER_OF(FirstStretch, 4);

struct PathsStart {
    GBufferTable surfaces;
    OUT(uint) count;
    OUT(Ray) rays;
    OUT(Path) paths;
    OUT(FirstStretch) stretches;
    OUT(vec4) radiance;
    uint turn;
    uint seed;
    float glossy_roughness;
};

struct PathsArrive {
    WorldTables world;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    OUT(Path) paths;
    OUT(FirstStretch) stretches;
    OUT(vec4) radiance;
    uint first_sun;
};

// Adds `share` of one sample to each signal.
struct PathsResolve {
    GBufferTable surfaces;
    IN(FirstStretch) stretches;
    IN(vec4) radiance;
    IN(uvec2) highlights;  // Added whole. May be null
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;
    OUT(float) distances;
    float share;
    float glossy_roughness;
};

SHARED_END

#endif
