#pragma once

#include "gpu/frame_graph.h"
#include "render/camera.h"
#include "render/gbuffer/surfaces.h"

namespace dapple {

/// Depth and motion on the grid that the frame was rendered on: the first `view.size` entries of each buffer.
struct PictureGeometry {
    View view{};
    Buffer<Guide> guides;
    Buffer<Motion> motions;
    bool at_rest = false;  ///< All motion is zero
};

/// Linear radiance with premultiplied alpha, at the output's size.
struct Picture {
    Size size;
    Buffer<vec4> pixels;
    PictureGeometry geometry;  ///< Empty for the path tracer
};

inline bool is_transparent(const Frame& frame) {
    return frame.background && frame.background->transparent;
}

}  // namespace dapple
