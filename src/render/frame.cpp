#include "render/frame.h"

#include "render/compose/compose.h"
#include "render/direct/direct.h"
#include "render/occlusion/occlusion.h"
#include "render/reflections/reflections.h"
#include "render/sun/sun.h"

namespace dapple {
namespace {

/// Bounce light takes this many frames to settle after the last thing has moved.
constexpr uint settling_frames = 60;

// The noisier a signal and the smoother its truth, the longer and wider it is averaged.
constexpr DenoiserStyle sun_style{.name = "sun.denoise", .most_frames = 32, .levels = 2, .tolerance = 1.5F};
constexpr DenoiserStyle direct_style{.name = "direct.denoise", .most_frames = 48, .levels = 4, .tolerance = 2.5F};
constexpr DenoiserStyle bounce_style{
    .name = "bounce.denoise", .most_frames = 64, .levels = 5, .tolerance = 3.5F, .least_variance = 0.1F};
constexpr DenoiserStyle specular_style{
    .name = "reflections.denoise", .most_frames = 64, .levels = 4, .tolerance = 2.5F, .glossy = true};

}  // namespace

Context RealtimeFrame::begin(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                             bool changed) {
    const uvec2 scaled = glm::max(glm::round(vec2(to_glm(frame.size)) * settings.scale), 1.0F);
    View view = view_of(frame, {scaled.x, scaled.y}, world.geometry.origin);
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
    return {graph,         world,
            *world.tracer, settings,
            view,          std::exchange(previous_view, view),
            moment,        moment.frame < changing_until};
}

Lighting RealtimeFrame::light(const Context& frame, const CoarseWorld& coarse, const GBuffer& gbuffer) {
    const Buffer<Ancestor> ancestors = reproject(frame, gbuffer, screen.ancestors);
    const auto denoise = [&](Denoiser& denoiser, const Signal& noisy, const DenoiserStyle& style) {
        return denoiser.denoise(frame, gbuffer, ancestors, noisy, style);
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
            const Accumulated earlier = screen.bounce.accumulated();
            const ScreenLight on_screen =
                screen_light(frame, gbuffer, lighting.sun_visibility, lighting.direct, ancestors, earlier);
            const Context gathering = coarse.context(frame);
            const GBuffer seated = coarse.seat(frame, gbuffer);
            const BounceLight bounce = bounce_light(gathering, seated, on_screen, probes, ancestors, earlier.light);
            lighting.bounce = denoise(screen.bounce, bounce.diffuse, bounce_style);
            if (bounce.specular) {
                const Reflections glossy = reflections(gathering, seated, on_screen, probes, bounce.specular,
                                                       direct.specular, lighting.bounce);
                const Buffer<Ancestor> of_images = reproject(frame, gbuffer, screen.image_ancestors, glossy.distances);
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

Picture RealtimeFrame::render(FrameGraph& graph, DeviceScene& world, const CoarseWorld& coarse, const Frame& request,
                              const Settings& settings, bool changed) {
    const Context frame = begin(graph, world, request, settings, changed);
    const GBuffer gbuffer = render_gbuffer(frame, screen.guides, is_transparent(request));
    const Buffer<uvec2> color = compose(frame, gbuffer, light(frame, coarse, gbuffer));
    Picture picture = screen.reconstructor.resolve(frame, gbuffer, color, request.size);
    picture.geometry = {frame.view, gbuffer.guides, gbuffer.motions};
    return picture;
}

}  // namespace dapple
