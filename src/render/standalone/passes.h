#ifndef DAPPLE_RENDER_STANDALONE_PASSES_H
#define DAPPLE_RENDER_STANDALONE_PASSES_H

#include "render/reference/passes.h"

SHARED_BEGIN

// What one path shows: its first surface that is not a sharp mirror or glass.
struct PathGuide {
    vec3 seen;  // Emission and sky up to there, which is free of noise and is not filtered
    uint normal;
    vec3 albedo;     // With what the mirrors and glass before it let through
    float distance;  // To the first surface. 0 for the sky, and negative while the path has yet to leave the mirrors
};
BUFFER_OF(PathGuide, 16);

// The mean of a pixel's guides.
struct PixelGuide {
    vec3 normal;  // Shorter where they differ
    float coverage;
    vec3 albedo;
    float nearness;  // 1 / distance
    vec4 seen;       // With alpha
};
BUFFER_OF(PixelGuide, 16);

// Added to the albedo that light is divided by, so that a dark texel does not turn a highlight into a huge number.
const float ALBEDO_FLOOR = 0.02f;

const uint STANDALONE_FIRST_SURFACE = 1u;  // A VARIANT

struct StandaloneGuide {
    WorldTables world;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(Path) paths;
    IN(vec4) radiance;
    OUT(PathGuide) guides;
};

// The sums of red, green and blue albedo, in these steps, and the number of rays.
const uint TAIL_WORDS = 4u;
const float TAIL_STEPS = 255.0f;

struct StandaloneTail {
    WorldTables world;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(vec4) radiance;
    OUT(vec4) before_last;
    OUT(uint) sums;
    uint paths;
    uint counts;  // Otherwise the sums are left as they are
};

struct StandaloneGather {
    IN(PathGuide) guides;
    IN(vec4) radiance;
    IN(vec4) before_last;  // Without what the last ray found
    IN(vec4) lights;       // As PathCourse::lights
    IN(uint) tail_sums;
    OUT(PixelGuide) pixels;
    OUT(vec4) light;  // Without the albedo, and the mean square of its paths' luminance
    PathBatch batch;
    uint last_bounce;
};

const uint STANDALONE_MEASURES = 1u;  // A VARIANT, which turns mean squares into variances
const uint STANDALONE_FINISHES = 2u;  // A VARIANT, which puts the albedo back

struct StandaloneFilter {
    IN(PixelGuide) pixels;
    IN(vec4) light;  // With the variance of its luminance
    OUT(vec4) filtered;
    uvec2 size;
    int stride;
    float samples;
    float tolerance;  // Of squared differences, in variances
};

SHARED_END

#endif
