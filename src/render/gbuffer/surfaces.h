// The G-buffer: the surfaces that the camera sees.
//
// Behind a sharp mirror or glass it holds the surface that is seen there, with the depth and motion of its image.
// A second layer, where there is one, holds the other branch of the first split. Layers are stacked into one tall
// picture, so that lighting and denoising need not know about them.
#ifndef DAPPLE_RENDER_GBUFFER_SURFACES_H
#define DAPPLE_RENDER_GBUFFER_SURFACES_H

#include "gpu/shared.h"

SHARED_BEGIN

// What filters compare. Inverse depth is linear across a plane's pixels.
struct Guide {
    float inverse_depth;  // 0 where there is no surface; then only `motion` and `emission` are set
    uint normal;          // Four snorm8: the shading normal and the roughness
};
BUFFER_OF(Guide, 8);

struct Motion {
    vec2 offset;                   // In pixels, to where the surface was a frame ago
    float previous_inverse_depth;  // Negative if it was behind the camera
};
BUFFER_OF(Motion, 4);

// In the lowest bits of `views`: sharp lobes that another layer shows, and whether a mirror or glass lies on the way.
const uint REFLECTION_TAKEN = 1u;
const uint REFRACTION_TAKEN = 2u;
const uint SEEN_INDIRECTLY = 0x10000u;

// What is added to the jitter of a pixel's sample: x changes its sign from row to row, and y from column to column.
SHARED_FUNCTION vec2 stagger_of(uvec2 pixel, vec2 stagger) {
    return vec2((pixel.y & 1u) == 0u ? stagger.x : -stagger.x, (pixel.x & 1u) == 0u ? stagger.y : -stagger.y);
}

struct GBufferTable {
    IN(Guide) guides;
    IN(uint) slopes;  // Two half floats: the change in inverse depth per pixel, as a share of it
    IN(Motion) motions;
    IN(vec4) points;       // By lifted_point()
    IN(uint) views;        // Toward the viewer, by pack_direction()
    IN(uint) bsdfs;        // By store_bsdf()
    IN(uvec2) emission;    // By pack_light(): what reaches the camera without being lit
    IN(uint) throughputs;  // By pack_reflectance(): what mirrors and glass let through. Null without them
    uvec2 size;            // Of all layers together
};

SHARED_END

#endif
