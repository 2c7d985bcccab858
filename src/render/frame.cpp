#include "render/frame.h"

#include "render/bounce/bounce.h"
#include "render/compose/compose.h"
#include "render/direct/direct.h"
#include "render/reflections/reflections.h"
#include "render/sun/sun.h"
#include "render/tune.h"

namespace dapple {
namespace {

/// Bounce light takes this many frames to settle after the last thing has moved.
constexpr uint settling_frames = 60;

}  // namespace

Context RealtimeFrame::begin(FrameGraph& graph, World& world, const Frame& frame, const Settings& settings, bool changed) {
    const uvec2 scaled = glm::max(glm::round(vec2(to_glm(frame.size)) * settings.scale), 1.0F);
    View view = world.view_of(frame, {scaled.x, scaled.y});
    view.jitter = jitter_of(frames);
    if (screen.size != frame.size || !previous_view || previous_view->size != view.size) {
        screen = {.size = frame.size};
        previous_view = view;
    }
    if (frames > 0 && (changed || view.flags != previous_view->flags || view.background != previous_view->background)) {
        changing_until = frames + settling_frames;
    }
    const Moment moment{frames++, static_cast<uint>(settings.seed) * 0x9E3779B9U};
    const View before = previous_view.value_or(view);
    previous_view = view;
    return {graph, world, *world.tracer, settings, view, before, moment, moment.frame < changing_until};
}

Picture RealtimeFrame::render(FrameGraph& graph, World& world, const Frame& request, const Settings& settings, bool changed) {
    const DenoiserStyle sun_style{"sun.denoise", tune("SS", 32), tune("SM", 4), int(tune("SL", 2)), tune("ST", 1)};
    const DenoiserStyle direct_style{"direct.denoise", tune("DS", 48), tune("DM", 12), int(tune("DL", 4)), tune("DT", 1.5F)};
    const DenoiserStyle bounce_style{"bounce.denoise", tune("BS", 64), tune("BM", 24), int(tune("BL", 5)), tune("BT", 2)};
    const DenoiserStyle specular_style{"reflections.denoise", tune("RS", 64), tune("RM", 12), int(tune("RL", 4)), tune("RT", 1.5F), true};
    const Context frame = begin(graph, world, request, settings, changed);
    const GBuffer gbuffer = render_gbuffer(frame, screen.guides, is_transparent(request));
    const Buffer<Footprint> footprints = reproject(frame, gbuffer);
    Lighting lighting;

    if (const std::optional<Sun> sun = key_sun(world)) {
        lighting.sun_visibility = screen.sun.denoise(frame, gbuffer, footprints, sun_visibility(frame, gbuffer, *sun), sun_style);
    } else {
        screen.sun = {};
    }

    const DirectLight direct = direct_light(frame, gbuffer);
    if (direct.diffuse) {
        lighting.direct = screen.direct.denoise(frame, gbuffer, footprints, direct.diffuse, direct_style);
    } else {
        screen.direct = {};
    }

    const BounceLight bounce = bounce_light(frame, gbuffer, probes, footprints, screen.bounce.accumulated());
    lighting.bounce = screen.bounce.denoise(frame, gbuffer, footprints, bounce.diffuse, bounce_style);

    if (bounce.specular) {
        const Reflections noisy = reflections(frame, gbuffer, probes, bounce.specular, direct.specular, lighting.bounce);
        lighting.specular =
            screen.specular.denoise(frame, gbuffer, reproject(frame, gbuffer, noisy.distances), noisy.light, specular_style);
    }

    return screen.reconstructor.resolve(frame, gbuffer, compose(frame, gbuffer, lighting), request.size);
}

}  // namespace dapple
