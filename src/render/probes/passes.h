#ifndef DAPPLE_RENDER_PROBES_PASSES_H
#define DAPPLE_RENDER_PROBES_PASSES_H

#include "render/gather/gathered.h"
#include "render/probes/probe_table.h"
#include "render/view.h"

SHARED_BEGIN

// A probe that no ray has asked for in this many rounds is dropped.
const uint PROBE_LIFETIME = 48u;

struct ProbesFit {
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(ProbeGrid) grid;
    OUT(ProbeGrid) next_grid;
    vec3 camera;
    vec3 forward;
    uint resolution;
    uint is_first;
};

struct ProbesSort {
    IN(ProbeGrid) grid;
    OUT(uint) keys;
    OUT(uint) updates;
    OUT(uint) asked_at;
    OUT(uvec2) masks;  // A bit for each probe: new or disturbed ones, and the others in use
    uint resolution;
    uint round;
};

struct ProbesSchedule {
    IN(uvec2) masks;
    IN(uint) cursor;
    OUT(uint) next_cursor;
    OUT(uint) slots;
    OUT(uint) ray_count;
    uint mask_count;
    uint budget;
    uint rays_per_probe;
};

struct ProbesAim {
    IN(ProbeGrid) grid;
    IN(uint) slots;
    IN(uint) ray_count;
    OUT(Ray) rays;
    uint resolution;
    uint rays_per_probe;
    uint key;
};

struct ProbesBlend {
    GatheredTable gathered;
    IN(Ray) rays;
    IN(uint) slots;
    IN(uint) ray_count;
    OUT(uint) updates;
    OUT(uvec2) faces;
    uint rays_per_probe;
    uint changing;
};

SHARED_END

#endif
