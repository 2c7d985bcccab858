#pragma once

#include "render/calibrated/lens_map.h"
#include "render/picture.h"

namespace dapple {

/// Throws unless each pixel of the frame has one line of sight.
void validate_intrinsics(const Frame& frame);

/// What is rendered in place of a frame with intrinsics. It keeps them, at the size that was asked for, if its picture
/// has to be resampled.
Frame pinhole_frame(const Frame& asked);

/// Both take the result of pinhole_frame().
LensMap lens_of(const Frame& pinhole);
Picture through_lens(FrameGraph& graph, const Picture& picture, const Frame& pinhole);

}  // namespace dapple
