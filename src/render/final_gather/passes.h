#ifndef DAPPLE_RENDER_FINAL_GATHER_PASSES_H
#define DAPPLE_RENDER_FINAL_GATHER_PASSES_H

#include "render/paths/passes.h"

SHARED_BEGIN

// Where one pixel's diffuse ray ended in one frame, and the light there.
struct ShadingPoint {
    vec3 origin;
    uint origin_normal;  // NO_DIRECTION where the pixel had no surface
    FirstStretch stretch;
    uvec2 radiance;
};
BUFFER_OF(ShadingPoint, 4);

// A pixel's running sums.
struct GatherSum {
    uvec2 diffuse;
    uvec2 specular;
    float count;
};
BUFFER_OF(GatherSum, 4);

// What a pixel gains if its ray to an older point is clear.
struct Reconnection {
    uvec2 diffuse;
    uvec2 specular;
    uint pixel;
};
BUFFER_OF(Reconnection, 4);

struct GatherRecord {
    GBufferTable surfaces;
    IN(FirstStretch) stretches;
    IN(vec4) radiance;
    OUT(ShadingPoint) points;
    OUT(GatherSum) sums;
    float glossy_roughness;
};

// One earlier frame.
struct GatherAge {
    IN(ShadingPoint) points;
    View view;
    uint height;  // Of all its layers
};

const uint GATHER_AGES_PER_PASS = 3u;

struct GatherReconnect {
    GBufferTable surfaces;
    OUT(GatherSum) sums;
    OUT(uint) count;
    OUT(Ray) rays;
    OUT(Reconnection) pending;
    GatherAge ages[GATHER_AGES_PER_PASS];
    View view;
    uint age_count;
    float most_distance;
    float glossy_roughness;
    uint changing;
};

// A pixel's reconnections follow each other in the list.
struct GatherAdd {
    IN(uint) count;
    IN(Reconnection) pending;
    IN(uint) blocked;
    OUT(GatherSum) sums;
};

struct GatherAverage {
    IN(GatherSum) sums;
    OUT(uvec2) diffuse;
    OUT(uvec2) specular;  // May be null
    uint count;
};

SHARED_END

#endif
