#pragma once

#include "render/compose/compose.h"
#include "render/picture.h"

// Anti-aliasing from one frame's samples alone.
namespace dapple {

/// The samples as they are, one for each pixel of the rendered grid.
Picture sampled_picture(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color);

/// Traces `aa.samples` camera rays in each pixel, and shades each triangle that they meet once.
Picture multisampled_picture(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting,
                             const Buffer<uvec2>& color);

/// Finds the steps of aliased edges, and blends across them as the line that they stand for would.
Picture smooth_edges(FrameGraph& graph, const Picture& picture);

/// Along each axis: a box filter to shrink, or Lanczos's without its halos to enlarge.
Picture resize(FrameGraph& graph, const Picture& picture, Size size);

}  // namespace dapple
