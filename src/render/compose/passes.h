#ifndef DAPPLE_RENDER_COMPOSE_PASSES_H
#define DAPPLE_RENDER_COMPOSE_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "render/volumetric/volume_table.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

// VARIANT bits: what is shown.
const uint COMPOSE_DIRECT = 1u;  // With emission
const uint COMPOSE_BOUNCE = 2u;
const uint COMPOSE_REFLECTIONS = 4u;
const uint COMPOSE_OCCLUSION = 8u;  // Alone: `bounce` as it is

// Any signal but `bounce` may be null.
struct LightingTable {
    IN(uvec2) sun_visibility;
    IN(uvec2) direct;
    IN(uvec2) bounce;
    IN(uvec2) specular;
    Sun sun;
};

struct Compose {
    GBufferTable surfaces;
    LightingTable lighting;
    OUT(uvec2) color;
    OUT(Motion) motions;  // The G-buffer's

    // With MEDIA or LIVE_MATERIALS
    WorldTables world;
    VolumeTable volume;
    IN(Hit) camera_hits;
    View view;
    View previous_view;
    vec2 stagger;
};

SHARED_END

#endif
