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

// A line's role
const uint LINE_MAY_SPLIT = 0u;
const uint LINE_HAS_SPLIT = 1u;
const uint LINE_IS_GLINT = 2u;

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
    uint role;
    vec3 shift;  // How far moving mirrors have carried the image since the last frame, reversed, in the camera's axes
    float left_behind;  // The summed strength of the branches that its Glint stands for
};
BUFFER_OF(Sightline, 16);

// Where a weak branch starts.
struct Glint {
    vec3 origin;
    uint direction;
    uvec2 media;
    uint color;  // By pack_reflectance(), with 1 in the largest channel
    float u;     // Uniform, for choosing between this branch and the next
};
BUFFER_OF(Glint, 16);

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
    OUT(Glint) glints;  // For each pixel of each layer. Null where weak branches are left out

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
    uint mirror_bounces;  // From this round on, only glass sends a line further
    uint next_flags;      // Added to those of the rays that go on
    uint first_moving;
    float texture_footprint;  // In pixels
    vec2 stagger;
    uint first_simplified;  // Among the geometry's triangles, or ABSENT
    float detail_error;     // In pixels
};

SHARED_END

#endif
