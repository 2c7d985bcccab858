#pragma once

#include <optional>

#include "render/denoise/denoiser.h"
#include "render/probes/probes.h"
#include "render/temporal/temporal.h"

namespace dapple {

/// The real-time frame, and everything that it carries from one frame to the next.
class RealtimeFrame {
public:
    /// `changed` says that something that affects light has moved since the last frame.
    Picture render(FrameGraph& graph, World& world, const Frame& frame, const Settings& settings, bool changed);

private:
    /// What is stored per pixel, and is dropped when the picture changes its size.
    struct Screen {
        Size size;
        History<Guide> guides;
        Denoiser sun;
        Denoiser direct;
        Denoiser bounce;
        Denoiser specular;
        Reconstructor reconstructor;
    };

    Context begin(FrameGraph& graph, World& world, const Frame& frame, const Settings& settings, bool changed);

    Screen screen;
    Probes probes;
    std::optional<View> previous_view;
    uint frames = 0;
    uint changing_until = 0;
};

}  // namespace dapple
