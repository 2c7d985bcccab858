#ifndef DAPPLE_RENDER_TEMPORAL_PASSES_H
#define DAPPLE_RENDER_TEMPORAL_PASSES_H

#include "render/gbuffer/surfaces.h"

SHARED_BEGIN

const uint TEMPORAL_ALPHA = 1u;  // A VARIANT: the input is coverage, and only the picture's alpha is written

struct TemporalResolve {
    IN(uvec2) color;
    IN(Guide) guides;
    IN(Motion) motions;
    IN(uvec2) previous_colors;  // Null after a cut
    IN(float) previous_weights;
    OUT(uvec2) colors;
    OUT(float) weights;
    OUT(vec4) picture;
    uvec2 input_size;
    uvec2 size;
    vec2 jitter;
    uint is_still;  // Neither the camera nor the scene has moved, so all of the history holds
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
