#pragma once

#include "gpu/frame_graph.h"

namespace dapple {

/// Linear radiance with premultiplied alpha, at the output's size.
struct Picture {
    Size size;
    Buffer<vec4> pixels;
};

inline bool is_transparent(const Frame& frame) {
    return frame.background && frame.background->transparent;
}

}  // namespace dapple
