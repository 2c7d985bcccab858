#ifndef DAPPLE_RENDER_DEBUG_PASSES_H
#define DAPPLE_RENDER_DEBUG_PASSES_H

#include "render/gather/gathered.h"
#include "render/rate/passes.h"

SHARED_BEGIN

// VARIANTs of DebugSurfaces
const uint DEBUG_ALBEDO = 0u;
const uint DEBUG_NORMAL = 1u;
const uint DEBUG_DEPTH = 2u;
const uint DEBUG_ROUGHNESS = 3u;
const uint DEBUG_METALLIC = 4u;
const uint DEBUG_EMISSION = 5u;
const uint DEBUG_THROUGHPUT = 6u;
const uint DEBUG_MOTION = 7u;
const uint DEBUG_CHAIN = 8u;
const uint DEBUG_HISTORY = 9u;
const uint DEBUG_SHADING_RATE = 10u;

struct DebugSurfaces {
    GBufferTable surfaces;
    IN(uint) values;  // Links or trends for each pixel, or rates for each tile. May be null
    OUT(vec4) picture;
    uvec2 grid;  // Of one layer
    uvec2 size;
};

struct DebugProbes {
    GBufferTable surfaces;
    ProbeTable probes;
    OUT(vec4) picture;
    View view;
    uvec2 size;
};

struct DebugAim {
    OUT(Ray) rays;
    View view;
};

// VARIANTs of DebugWorld
const uint DEBUG_TRIANGLES = 0u;
const uint DEBUG_INSTANCES = 1u;
const uint DEBUG_COST = 2u;

struct DebugWorld {
    WorldTables world;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(uint) steps;
    OUT(vec4) picture;
    View view;
    uvec2 size;
};

// What answered a diffuse ray.
const uint CHAIN_NO_RAY = 0u;
const uint CHAIN_SCREEN_MARCH = 1u;
const uint CHAIN_SCREEN_LIGHT = 2u;
const uint CHAIN_HIT_AND_PROBE = 3u;
const uint CHAIN_HIT_ALONE = 4u;
const uint CHAIN_PROBE_IN_AIR = 5u;
const uint CHAIN_SKY = 6u;

struct DebugLinks {
    SourceTable sources;
    GatheredTable gathered;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(uint) marched;  // May be null
    OUT(uint) links;
    uint pixels;
    uint rays_per_source;
};

SHARED_END

#endif
