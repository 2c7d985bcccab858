#ifndef DAPPLE_RENDER_TEMPORAL_PASSES_H
#define DAPPLE_RENDER_TEMPORAL_PASSES_H

#include "render/gbuffer/surfaces.h"

SHARED_BEGIN

// The most that a pixel averages over.
const float MOST_STILL_SAMPLES = 256.0f;

// VARIANT bits of TemporalResolve
const uint TEMPORAL_ALPHA = 1u;  // The input is coverage, and only the picture's alpha is written
const uint TEMPORAL_STILL = 2u;  // Neither the camera nor the scene has moved, so all of the history holds

struct TemporalSamples {
    IN(uvec2) color;
    IN(Guide) guides;
    IN(Motion) motions;
    uvec2 size;
    vec2 jitter;
    vec2 stagger;  // Along x alone
};

// By pack_history().
struct TemporalHistory {
    IN(uvec2) pixels;
    uvec2 size;
};

// What is remembered of a sample.
struct Witness {
    float inverse_depth;  // These two are of the nearest surface around it
    uint motion;          // Two half floats, in the output's pixels
    float flicker;        // The variance, among the samples around it and over the last frames, of their surprise
    float unanimity;      // From 0 to 1: how alike those samples were surprised
};
BUFFER_OF(Witness, 16);

// What a sample says about history.
struct Verdict {
    float surprise;  // Its root less history's, in the channel where they differ most
    uint signs;      // Two unorm16: how far history misses it, and how surely history showed something else
};
BUFFER_OF(Verdict, 8);

struct TemporalCompare {
    TemporalSamples samples;
    TemporalHistory history;
    IN(Witness) previous_witnesses;  // May be null
    OUT(Witness) witnesses;
    OUT(Verdict) verdicts;
    OUT(uint) departures;  // By pack_departure(), or 0
    uvec2 previous_size;
    uvec2 output_size;
};

struct TemporalDoubt {
    IN(Verdict) verdicts;
    IN(uint) departures;
    OUT(Witness) witnesses;
    OUT(vec2) doubts;  // From 0 to 1; and how far from history the roots of samples usually lie
    uvec2 size;
    uvec2 output_size;
    uint scene_changes;
};

struct TemporalResolve {
    TemporalSamples samples;
    TemporalHistory history;
    IN(vec2) doubts;  // Null in a still
    OUT(uvec2) next_history;
    OUT(vec4) picture;
    uvec2 size;
    float fade;  // Of the weight of a still's history
};

struct TemporalExport {
    IN(uvec2) color;
    IN(Guide) guides;
    IN(Motion) motions;
    OUT(float) inverse_depth;
    OUT(vec2) motion;
    OUT(float) reactive;
    uint count;
};

SHARED_END

#endif
