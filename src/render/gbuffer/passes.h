#ifndef DAPPLE_RENDER_GBUFFER_PASSES_H
#define DAPPLE_RENDER_GBUFFER_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

struct GBufferAim {
    OUT(Ray) rays;
    View view;
    Moment moment;
    uint flags;
    vec2 stagger;
};

// A line of sight on its way through mirrors and glass.
struct Sightline {
    vec3 throughput;
    uint target;  // The index of its pixel in the stacked layers
    uint right;   // The camera's axes as the mirrors so far have turned them
    uint down;
    float travelled;  // Depth along the unfolded line, which sets the width of a pixel
    float depth;      // At which the image appears
    float flatness;   // How much further distance adds to that: 1 until a curved surface bends the line
    uvec2 media;
    uint may_split;
    vec3 shift;  // How far moving mirrors have carried the image since the last frame, reversed, in the camera's axes
    uint unused;
};
BUFFER_OF(Sightline, 16);

// VARIANT bits
const uint GBUFFER_FROM_CAMERA = 1u;
const uint GBUFFER_LAYERED = 2u;
const uint GBUFFER_BLENDS = 4u;

struct GBufferResolve {
    WorldTables world;
    IN(mat4x3) previous_transforms;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(Sightline) sightlines;
    OUT(uint) next_count;  // Null in the last round, where every line ends
    OUT(Ray) next_rays;
    OUT(Sightline) next_sightlines;

    OUT(Guide) guides;
    OUT(uint) slopes;
    OUT(Motion) motions;
    OUT(vec4) points;
    OUT(uint) views;
    OUT(uint) bsdfs;
    OUT(uvec2) emission;
    OUT(uint) throughputs;
    OUT(uvec2) coverage;  // Null unless the background is transparent

    View view;
    View previous_view;
    Moment moment;
    uint bounce;
    uint next_flags;  // Added to those of the rays that go on
    uint first_moving;
    float texture_footprint;  // In pixels
    vec2 stagger;
};

SHARED_END

#endif
