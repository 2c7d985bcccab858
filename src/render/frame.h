#pragma once

#include "render/coarse/coarse_world.h"
#include "render/compose/compose.h"
#include "render/probes/probes.h"
#include "render/temporal/temporal.h"

namespace dapple {

/// The real-time frame, and everything that it carries from one frame to the next.
class RealtimeFrame {
public:
    /// `changed` says that something that affects light has moved since the last frame.
    Picture render(FrameGraph& graph, DeviceScene& world, const CoarseWorld& coarse, const Frame& request,
                   const Settings& settings, bool changed);

private:
    /// What gives per-pixel history its meaning.
    struct Layout {
        Size output;
        uvec2 rendered{0};
        ViewKind view = ViewKind::lit;
        GiMethod gi_method = GiMethod::traced;
        bool layered = false;

        bool operator==(const Layout&) const = default;
    };

    /// What is stored per pixel, and is dropped when the layout changes.
    struct Screen {
        Layout layout;
        History<Guide> guides;
        History<Ancestor> ancestors;
        History<Ancestor> image_ancestors;
        Denoiser sun;
        Denoiser direct;
        Denoiser bounce;
        Denoiser specular;
        Reconstructor reconstructor;
    };

    Context begin(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings, bool changed);
    Lighting light(const Context& frame, const CoarseWorld& coarse, const GBuffer& gbuffer);

    Screen screen;
    Probes probes;
    View previous_view{};
    Settings previous_settings;
    uint frames = 0;
    uint changing_until = 0;
};

}  // namespace dapple
