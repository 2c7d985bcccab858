#pragma once

#include "render/device_scene.h"
#include "render/picture.h"

namespace dapple {

/// The path tracer's picture, built up over many calls.
class Convergence {
public:
    /// Adds this many paths for each pixel, which may be a fraction. It starts again if the world has `changed`, or
    /// anything else that the picture depends on.
    Picture add(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings, bool changed,
                double samples);

    [[nodiscard]] double samples() const { return static_cast<double>(paths) / static_cast<double>(mean.size.area()); }

private:
    void preview(FrameGraph& graph, DeviceScene& world, Frame frame, const Settings& settings, double share) const;

    Picture mean;
    std::uint64_t paths = 0;  ///< They go through the pixels in order, again and again
    View view{};
    bool transparent = false;
    Settings traced_with;
};

}  // namespace dapple
