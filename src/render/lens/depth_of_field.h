#pragma once

#include "render/picture.h"

namespace dapple {

/// The picture through a thin lens whose aperture has this radius, in metres. `depths` carries what is known about
/// edges from one frame to the next, and may be empty.
Buffer<vec4> depth_of_field(FrameGraph& graph, const Picture& picture, float aperture, const Buffer<float>& focus,
                            Buffer<float>& depths);

}  // namespace dapple
