#pragma once

#include "render/reference/path_tracer.h"
#include "render/standalone/passes.h"

namespace dapple {

/// How many surfaces along a path may become its guide: enough to look through a glass or a pane.
inline constexpr uint guiding_surfaces = 3;

struct GuidedLight {
    Buffer<PixelGuide> pixels;
    Buffer<vec4> light;
};

struct PathBudget {
    uint samples = 0;
    int bounces = 0;
    uint seed = 0;
};

GuidedLight guided_paths(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                         const PathBudget& budget);

}  // namespace dapple
