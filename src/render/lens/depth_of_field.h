#pragma once

#include "render/picture.h"

namespace dapple {

/// The picture through a thin lens whose aperture has this radius, in metres.
Buffer<vec4> depth_of_field(FrameGraph& graph, const Picture& picture, float aperture, const Buffer<float>& focus);

}  // namespace dapple
