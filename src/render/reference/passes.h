#ifndef DAPPLE_RENDER_REFERENCE_PASSES_H
#define DAPPLE_RENDER_REFERENCE_PASSES_H

#include "render/view.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

// Some samples of some pixels. Its paths are numbered pixel by pixel.
struct PathBatch {
    uint first_pixel;
    uint pixels;
    uint first_sample;
    uint samples;
    uint seed;
    uint unused;
};

struct Path {
    vec3 throughput;
    uint number;
    vec3 scattered_at;  // The last point that took a light sample, and how it chose its ray
    float pdf;          // 0 if there is none, or a sharp reflection came after it
    uint normal;        // Of that point's Receiver
    uvec2 media;
};
BUFFER_OF(Path, 4);

// What a path gains if its shadow ray gets through.
struct PendingLight {
    vec3 light;
    uint path;
};
BUFFER_OF(PendingLight, 16);

struct ReferenceStart {
    OUT(Ray) rays;
    IN(float) inverse_focus;
    View view;
    PathBatch batch;
    float aperture;  // The lens's radius
};

const uint REFERENCE_FIRST_BOUNCE = 1u;  // A VARIANT

struct ReferenceScatter {
    WorldTables world;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(Path) paths;
    OUT(uint) next_count;
    OUT(Ray) next_rays;
    OUT(Path) next_paths;
    OUT(uint) shadow_count;
    OUT(Ray) shadow_rays;
    OUT(PendingLight) pending;
    OUT(vec4) radiance;
    View view;
    PathBatch batch;
    uint bounce;
    uint transparent;
    uint caustics;
    uint first_light;  // Added to a path's number, to say where its light sample goes
};

struct ReferenceAddLight {
    IN(uint) count;
    IN(PendingLight) pending;
    IN(uint) answers;  // Whether each ray is blocked if there are caustics, and otherwise its transmittance
    OUT(vec4) radiance;
    uint caustics;
};

struct ReferenceAverage {
    IN(vec4) radiance;
    OUT(vec4) picture;
    PathBatch batch;
};

SHARED_END

#endif
