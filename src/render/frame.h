#pragma once

#include "render/coarse/coarse_world.h"
#include "render/compose/compose.h"
#include "render/final_gather/final_gather.h"
#include "render/particles/particles.h"
#include "render/probes/probes.h"
#include "render/rate/shading_rate.h"
#include "render/resolution/controller.h"
#include "render/shadows/shadow_maps.h"
#include "render/temporal/temporal.h"

namespace dapple {

/// The real-time frame, and everything that it carries from one frame to the next.
class RealtimeFrame {
public:
    /// `changed` says that something that affects light has moved since the last frame. `exposure` is the
    /// display's, for Frame::upscaler.
    Picture render(FrameGraph& graph, DeviceScene& world, const CoarseWorld& coarse, const Frame& request,
                   const Settings& asked, bool changed, const Buffer<float>& exposure = {});

    /// Half way between the last two frames. Empty unless `frame_generation` is on.
    [[nodiscard]] const Picture& between() const { return screen.between; }

private:
    /// What gives per-pixel history its meaning.
    struct Layout {
        ViewKind view = ViewKind::lit;
        GiMethod gi_method = GiMethod::traced;
        bool layered = false;

        bool operator==(const Layout&) const = default;
    };

    /// What is stored per pixel, and is dropped when the layout changes.
    struct Screen {
        Layout layout;
        bool lights_with_bounce = false;
        Size output;
        uint still_frames = 0;
        History<Guide> guides;
        History<Ancestor> ancestors;
        History<Ancestor> image_ancestors;
        Denoiser sun;
        Denoiser direct;
        Denoiser bounce;
        Denoiser specular;
        Volumetrics volumetrics;
        FinalGather final_gather;
        DepthPyramid occluders;
        ShadingRate shading_rate;
        Reconstructor reconstructor;
        Picture earlier;
        Picture between;
    };

    /// What the methods of bounce light start from.
    struct Lit;

    float choose_scale(FrameGraph& graph, Size output, const Settings& settings);
    Context begin(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings, bool changed);
    Lighting light(const Context& frame, const CoarseWorld& coarse, const GBuffer& gbuffer);
    void add_bounce_light(const Context& frame, const CoarseWorld& coarse, const Lit& lit, Lighting& lighting);
    Picture draw(const Context& frame, const CoarseWorld& coarse, const Frame& request, const RasterMap& rasterised,
                 const Buffer<float>& exposure);
    Picture reconstruct(const Context& frame, Size size, const GBuffer& gbuffer, const Lighting& lighting,
                        const Buffer<uvec2>& color);

    Screen screen;
    Probes probes;
    Particles particles;
    ShadowMaps shadow_maps;
    KeptMap captured_cube;
    KnownBounds known_bounds;
    ScaleController controller;
    View previous_view{};
    Settings previous_settings;
    std::uint64_t placings = 0;
    uint frames = 0;
    uint changing_until = 0;
};

}  // namespace dapple
