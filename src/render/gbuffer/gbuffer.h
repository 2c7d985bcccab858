#pragma once

#include "render/context.h"
#include "render/gbuffer/surfaces.h"
#include "render/raster/raster_map.h"

namespace dapple {

struct GBuffer {
    Size size;                 ///< Of all layers together
    std::size_t capacity = 0;  ///< Of histories: the most pixels that dynamic resolution may bring
    Buffer<Guide> guides;
    Buffer<Guide> previous_guides;  ///< Empty if there is no usable earlier frame
    Buffer<uint> slopes;
    Buffer<Motion> motions;
    Buffer<vec4> points;
    Buffer<uint> views;
    Buffer<uint> bsdfs;
    Buffer<uvec2> emission;
    Buffer<uint> throughputs;
    Buffer<uvec2> coverage;   ///< White where the camera sees a surface, if the background is transparent
    Buffer<Hit> camera_hits;  ///< Tile by tile. Kept for multisampling alone
    uint camera_flags = 0;    ///< What was added to the flags of those rays
};

GBufferTable read(const GBuffer& gbuffer);

/// Whether a line of sight may go on from it.
bool is_mirror_or_glass(const Material& material);

/// What is added to the flags of camera rays.
uint camera_ray_flags(const Context& frame);

/// Resolves a visibility buffer into surfaces and their motion. Camera rays fill it, unless it is `rasterised`.
GBuffer render_gbuffer(const Context& frame, History<Guide>& guides, bool transparent,
                       const RasterMap& rasterised = {});

}  // namespace dapple
