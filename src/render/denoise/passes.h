#ifndef DAPPLE_RENDER_DENOISE_PASSES_H
#define DAPPLE_RENDER_DENOISE_PASSES_H

#include "geometry/instance.h"
#include "render/gbuffer/surfaces.h"
#include "render/view.h"

SHARED_BEGIN

// A pixel inherits its history from one pixel of the last frame, since blending several would blur it a little more
// with every frame. To keep that history from wandering, the pixel remembers the point that it belongs to.
struct Ancestor {
    uint pixel;    // ABSENT where the surface has just come into view
    uint details;  // By the functions below
};
BUFFER_OF(Ancestor, 8);

// `anchor` leads from this pixel to that point, and the history can be trusted here for `frames`, below 256.
SHARED_FUNCTION uint ancestor_details(vec2 anchor, uint frames) {
    const uvec2 steps = uvec2((clamp(anchor, vec2(-0.5f), vec2(0.5f)) + 0.5f) * 2048.0f + 0.5f);
    return steps.x | (steps.y << 12u) | (frames << 24u);
}

SHARED_FUNCTION vec2 anchor_of(Ancestor ancestor) {
    return vec2(uvec2(ancestor.details, ancestor.details >> 12u) & 0xFFFu) / 2048.0f - 0.5f;
}

SHARED_FUNCTION uint trusted_frames(Ancestor ancestor) {
    return ancestor.details >> 24u;
}

const uint DENOISE_GLOSSY = 1u;  // A VARIANT

struct DenoiseReproject {
    GBufferTable surfaces;
    IN(Guide) previous_guides;
    IN(float) distances;  // Glossy only: to what is reflected
    IN(Ancestor) previous_ancestors;
    OUT(Ancestor) ancestors;
    View view;
    View previous_view;
};

// A history is two buffers. `light` has the mean colour and the deviation of one sample's luminance, by pack_light().
// `trend` has the number of frames in its low byte, and above it a float: the luminance of the last few frames.
struct DenoiseAccumulate {
    GBufferTable surfaces;
    IN(uvec2) noisy;
    IN(Ancestor) ancestors;
    IN(uvec2) previous_light;
    IN(uint) previous_trend;
    IN(float) changes;  // For each tile, from 0 to 1. Null while nothing in the scene moves
    OUT(uvec2) light;
    OUT(uint) trend;
    OUT(uvec2) estimate;  // The mean colour and its standard error
    uvec2 previous_size;
    float most_frames;
    float least_variance;
    uint frame;
};

// Sums over a tile: the recent luminance less the mean, the samples' variance, and the mean.
struct DenoiseSumTiles {
    IN(uvec2) light;
    IN(uint) trend;
    OUT(vec3) sums;
    uvec2 size;
};

struct DenoiseFindChanges {
    IN(vec3) sums;
    OUT(float) changes;
    uvec2 tiles;
};

struct DenoiseFilter {
    GBufferTable surfaces;
    IN(uvec2) estimate;
    OUT(uvec2) filtered;
    int step;
    float tolerance;  // In standard errors
};

struct DenoiseRestore {
    IN(Guide) guides;
    IN(uvec2) noisy;
    IN(uvec2) light;
    OUT(uvec2) denoised;
    uvec2 size;
    float accepted_variance;  // Of one sample, as a share of the light's square: at this, half of it is put back
    float least_variance;
};

SHARED_END

#endif
