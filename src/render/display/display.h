#pragma once

#include "dapple/settings.h"
#include "render/picture.h"

namespace dapple {

/// Exposure and the tone curve.
class Display {
public:
    /// Returns sRGB with straight alpha. The exposure adapts for `seconds`, or at once if that is not above 0.
    Buffer<uint> develop(FrameGraph& graph, const Picture& picture, const Frame& frame, const Settings& settings,
                         double seconds);

private:
    void meter(FrameGraph& graph, const Picture& picture, double seconds);

    Buffer<float> stops;
};

}  // namespace dapple
