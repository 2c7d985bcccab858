#ifndef DAPPLE_RENDER_GATHER_GATHERED_H
#define DAPPLE_RENDER_GATHER_GATHERED_H

#include "render/probes/probe_table.h"
#include "render/screen/screen_light.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

const uint PROBE_IS_EMPTY = 0x80000000u;
const uint LIT_BY_SCREEN = 1u;  // In HitLight::indirect, where there is no probe

// The light that leaves a ray's hit, before its shadow rays are answered. Colours are by pack_light().
struct HitLight {
    uvec2 own;       // Emitted, or the sky
    uvec2 direct;    // If the light is visible
    uvec2 indirect;  // If the probe is visible
    uint albedo;     // By pack_reflectance()
    uint probe;      // A slot, perhaps with PROBE_IS_EMPTY; or ABSENT
};
BUFFER_OF(HitLight, 16);

struct GatheredTable {
    IN(HitLight) hits;
    IN(uvec2) slots;               // Of each hit's rays to a light and to a probe, or ABSENT
    IN(uint) light_transmittance;  // Null if the scene has no lights to sample
    IN(uint) probe_blocked;
    IN(uint) glass_transmittance;  // Along the ray itself. Null if the scene has no glass
    OUT(uint) asked_at;
    uint round;
    uint unused;
};

// How a glossy ray was drawn, for weighing the lights that it meets against light samples.
struct RayOrigin {
    float pdf;  // 0 for a sharp lobe
    uint normal;
};
BUFFER_OF(RayOrigin, 8);

struct GatherAimGlass {
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    OUT(Ray) glass_rays;
};

// VARIANT bits
const uint GATHER_GLOSSY = 1u;
const uint GATHER_PARTLY_GLASS = 2u;
const uint GATHER_BESIDE_CAUSTICS = 4u;  // They carry what sharp lobes reflect of suns and lamps

struct GatherLight {
    WorldTables world;
    ProbeTable probes;
    ScreenTable screen;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(Hit) glass_hits;
    IN(RayOrigin) origins;
    OUT(HitLight) lit;
    OUT(uvec2) slots;
    OUT(uint) light_count;
    OUT(Ray) light_rays;
    OUT(uint) probe_count;
    OUT(Ray) probe_rays;
    OUT(Ray) glass_rays;
    uint first_sun;
    uint key;
};

SHARED_END

#endif
