#include "render/frame.h"

#include "render/compose/compose.h"
#include "render/direct/direct.h"
#include "render/occlusion/occlusion.h"
#include "render/reflections/reflections.h"
#include "render/sun/sun.h"
#include "render/tune.h"

namespace dapple {
namespace {

/// Bounce light takes this many frames to settle after the last thing has moved.
constexpr uint settling_frames = 60;

#define sun_style DenoiserStyle{"sun.denoise", tune("SS", 32), tune("SM", 4), int(tune("SL", 2)), tune("ST", 1), tune("SD", 1), tune("SN", 4), tune("SP", 0)}
#define direct_style DenoiserStyle{"direct.denoise", tune("DS", 48), tune("DM", 12), int(tune("DL", 4)), tune("DT", 2), tune("DD", 0.8F), tune("DN", 4), tune("DP", 0)}
#define bounce_style DenoiserStyle{"bounce.denoise", tune("BS", 64), tune("BM", 24), int(tune("BL", 5)), tune("BT", 6), tune("BD", 0.7F), tune("BN", 3), tune("BP", 0.3F)}
#define specular_style DenoiserStyle{"reflections.denoise", tune("RS", 64), tune("RM", 12), int(tune("RL", 4)), tune("RT", 3), tune("RD", 0.8F), tune("RN", 4), tune("RP", 0.1F), true}

}  // namespace

Context RealtimeFrame::begin(FrameGraph& graph, World& world, const Frame& frame, const Settings& settings, bool changed) {
    const uvec2 scaled = glm::max(glm::round(vec2(to_glm(frame.size)) * settings.scale), 1.0F);
    View view = world.view_of(frame, {scaled.x, scaled.y});
    view.jitter = jitter_of(frames);
    const Layout layout{frame.size, view.size, settings.view, settings.gi_method, settings.mirror_bounces > 0};
    if (screen.layout != layout) {
        screen = {.layout = layout};
        previous_view = view;
    }
    if (frames > 0 && (changed || settings != previous_settings || view.flags != previous_view.flags ||
                       view.background != previous_view.background)) {
        changing_until = frames + settling_frames;
    }
    previous_settings = settings;
    const Moment moment{frames++, static_cast<uint>(settings.seed) * 0x9E3779B9U};
    return {graph, world, *world.tracer, settings, view, std::exchange(previous_view, view), moment, moment.frame < changing_until};
}

Lighting RealtimeFrame::light(const Context& frame, const GBuffer& gbuffer) {
    const Buffer<Footprint> footprints = reproject(frame, gbuffer);
    const auto denoise = [&](Denoiser& denoiser, const Signal& noisy, const DenoiserStyle& style) {
        return denoiser.denoise(frame, gbuffer, footprints, noisy, style);
    };
    if (frame.settings.view == ViewKind::occlusion) {
        return {.bounce = denoise(screen.bounce, ambient_occlusion(frame, gbuffer), bounce_style)};
    }

    Lighting lighting;
    lighting.sun_visibility = denoise(screen.sun, sun_visibility(frame, gbuffer), sun_style);
    const DirectLight direct = direct_light(frame, gbuffer);
    lighting.direct = denoise(screen.direct, direct.diffuse, direct_style);

    switch (frame.settings.gi_method) {
        case GiMethod::traced: {
            const Signal earlier = screen.bounce.accumulated();
            const ScreenLight on_screen = screen_light(frame, gbuffer, lighting.sun_visibility, lighting.direct, footprints, earlier);
            const BounceLight bounce = bounce_light(frame, gbuffer, on_screen, probes, footprints, earlier);
            lighting.bounce = denoise(screen.bounce, bounce.diffuse, bounce_style);
            if (bounce.specular) {
                const Reflections glossy = reflections(frame, gbuffer, on_screen, probes, bounce.specular, direct.specular, lighting.bounce);
                const Buffer<Footprint> of_images = reproject(frame, gbuffer, glossy.distances);
                lighting.specular = screen.specular.denoise(frame, gbuffer, of_images, glossy.light, specular_style);
            }
            break;
        }
        case GiMethod::occlusion: {
            probes = {};
            const BounceLight ambient = occluded_environment(frame, gbuffer, direct.specular);
            lighting.bounce = denoise(screen.bounce, ambient.diffuse, bounce_style);
            lighting.specular = denoise(screen.specular, ambient.specular, specular_style);
            break;
        }
    }
    return lighting;
}

Picture RealtimeFrame::render(FrameGraph& graph, World& world, const Frame& request, const Settings& settings, bool changed) {
    const Context frame = begin(graph, world, request, settings, changed);
    const GBuffer gbuffer = render_gbuffer(frame, screen.guides, is_transparent(request));
    const Buffer<uvec2> color = compose(frame, gbuffer, light(frame, gbuffer));
    return screen.reconstructor.resolve(frame, gbuffer, color, request.size);
}

}  // namespace dapple
