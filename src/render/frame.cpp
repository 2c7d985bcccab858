#include "render/frame.h"

#include "render/compose/compose.h"
#include "render/debug/debug.h"
#include "render/direct/direct.h"
#include "render/forcing.h"
#include "render/generate/generate.h"
#include "render/occlusion/occlusion.h"
#include "render/reflections/reflections.h"
#include "render/spatial/spatial.h"
#include "render/sun/sun.h"
#include "render/temporal/external.h"

namespace dapple {
namespace {

/// Bounce light takes this many frames to settle after the last thing has moved.
constexpr uint settling_frames = 60;

// The noisier a signal and the smoother its truth, the longer and wider it is averaged.
constexpr DenoiserStyle direct_style{.name = "direct.denoise", .most_frames = 48, .levels = 4, .tolerance = 2.5F};
constexpr DenoiserStyle bounce_style{
    .name = "bounce.denoise", .most_frames = 64, .levels = 5, .tolerance = 3.5F, .least_variance = 0.1F};
constexpr DenoiserStyle specular_style{
    .name = "reflections.denoise", .most_frames = 64, .levels = 4, .tolerance = 2.5F, .glossy = true};

/// The same, but for those that cannot change the light on any surface.
Settings of_light(Settings settings) {
    const Settings usual;
#define DAPPLE_NUMBER(type, member, ...) settings.member = usual.member;
#define DAPPLE_SWITCH(member, ...) settings.member = usual.member;
#define DAPPLE_CHOICE(type, member, ...) settings.member = usual.member;
#include "dapple/camera_settings_list.h"
#undef DAPPLE_NUMBER
#undef DAPPLE_SWITCH
#undef DAPPLE_CHOICE
    settings.scale = usual.scale;
    settings.least_scale = usual.least_scale;
    settings.target_milliseconds = usual.target_milliseconds;
    return settings;
}

}  // namespace

float RealtimeFrame::choose_scale(FrameGraph& graph, Size output, const Settings& settings) {
    const float highest = highest_scale(settings, output);
    if (settings.target_milliseconds == 0) {
        controller = {};
        return highest;
    }
    graph.keep_transients();
    if (const auto finished = graph.newest_finished_frame(); finished && !finished->built_pipelines) {
        controller.report(finished->number, finished->milliseconds);
    }
    return static_cast<float>(
        controller.choose(graph.frame_number(), {settings.target_milliseconds, settings.least_scale, highest}));
}

Context RealtimeFrame::begin(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                             bool changed) {
    const Sampling sampling = sampling_of(frame, settings, choose_scale(graph, frame.size, settings), frames);
    View view = view_of(frame, sampling.size, world.geometry.origin);
    view.jitter = sampling.jitter;
    const Layout layout{settings.view, settings.gi_method, settings.mirror_bounces > 0};
    if (frames == 0 || screen.layout != layout) {
        screen = {.layout = layout};
        previous_view = view;
    }
    const bool shares = settings.lights_with_bounce && settings.gi_method == GiMethod::traced &&
                        settings.view != ViewKind::direct && settings.view != ViewKind::bounce;
    if (std::exchange(screen.lights_with_bounce, shares) != shares) {
        screen.bounce = {};
    }
    if (frames > 0 && (changed || of_light(settings) != of_light(previous_settings) ||
                       view.flags != previous_view.flags || view.background != previous_view.background)) {
        changing_until = frames + settling_frames;
    }
    previous_settings = settings;
    const bool is_still =
        frames >= changing_until && shows_the_same(view, previous_view) && frame.size == screen.output;
    screen.still_frames = is_still ? screen.still_frames + 1 : 0;
    screen.output = frame.size;
    const Moment moment{frames++, static_cast<uint>(settings.seed) * 0x9E3779B9U};
    return {.graph = graph,
            .world = world,
            .tracer = settings.ray_tracing == Forced::off ? empty_tracer() : *world.tracer,
            .settings = settings,
            .sampling = sampling,
            .view = view,
            .previous_view = std::exchange(previous_view, view),
            .moment = moment,
            .changing = moment.frame < changing_until,
            .still_frames = screen.still_frames};
}

Lighting RealtimeFrame::light(const Context& frame, const CoarseWorld& coarse, const GBuffer& gbuffer) {
    const Buffer<Ancestor> ancestors = reproject(frame, gbuffer, screen.ancestors);
    const auto denoise = [&](Denoiser& denoiser, const Signal& noisy, const DenoiserStyle& style) {
        return denoiser.denoise(frame, gbuffer, ancestors, noisy, style);
    };
    if (frame.settings.view == ViewKind::occlusion) {
        return {.bounce = denoise(screen.bounce, ambient_occlusion(frame, gbuffer), bounce_style)};
    }

    Lighting lighting{.rates = screen.shading_rate.decide(frame, gbuffer, ancestors)};
    lighting.sun_visibility = sun_visibility(frame, gbuffer, ancestors, screen.sun);

    const bool is_half = frame.settings.gi_resolution == Resolution::half;
    const bool shares = screen.lights_with_bounce;
    const Sources sources = shares && is_half ? half_resolution_sources(frame, gbuffer)
                                              : variable_rate_sources(frame, gbuffer, ancestors, lighting.rates);
    const DirectLight direct = direct_light(frame, gbuffer, sources);
    lighting.direct = denoise(screen.direct, shares ? Signal() : direct.diffuse, direct_style);

    switch (frame.settings.gi_method) {
        case GiMethod::traced: {
            const Accumulated earlier = screen.bounce.accumulated();
            const ScreenLight on_screen =
                screen_light(frame, gbuffer, lighting.sun_visibility, lighting.direct, ancestors, earlier);
            const Context gathering = coarse.context(frame);
            const GBuffer seated = coarse.seat(frame, gbuffer);
            const Sources bouncing = is_half && !shares ? half_resolution_sources(frame, gbuffer) : sources;
            const BounceLight bounce = bounce_light(gathering, seated, bouncing, on_screen, probes, ancestors,
                                                    earlier.light, shares ? direct.diffuse : Signal());
            lighting.bounce = denoise(screen.bounce, bounce.diffuse, bounce_style);
            lighting.links = bounce.links;
            if (bounce.specular) {
                const Reflections glossy = reflections(gathering, seated, sources, on_screen, probes, bounce.specular,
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
        default:
            probes = {};
            screen.bounce = {};
            lighting.specular = denoise(screen.specular, direct.specular, specular_style);
    }
    return lighting;
}

Picture RealtimeFrame::reconstruct(const Context& frame, Size size, const GBuffer& gbuffer, const Lighting& lighting,
                                   const Buffer<uvec2>& color) {
    if (!frame.sampling.accumulates()) {
        screen.reconstructor = {};
    }
    switch (frame.sampling.method) {
        case AntiAliasing::temporal:
        case AntiAliasing::checkerboard:
            return screen.reconstructor.resolve(frame, gbuffer, color, size);
        case AntiAliasing::aliased:
        case AntiAliasing::supersampled:
            return resize(frame.graph, sampled_picture(frame, gbuffer, color), size);
        case AntiAliasing::morphological:
            return resize(frame.graph, smooth_edges(frame.graph, sampled_picture(frame, gbuffer, color)), size);
        case AntiAliasing::multisampled:
            return resize(frame.graph, multisampled_picture(frame, gbuffer, lighting, color), size);
    }
    std::unreachable();
}

Picture RealtimeFrame::render(FrameGraph& graph, DeviceScene& world, const CoarseWorld& coarse, const Frame& request,
                              const Settings& asked, bool changed, const Buffer<float>& exposure) {
    const Settings settings = for_view(forced(asked));
    const Context frame = begin(graph, world, request, settings, changed);
    probes.follow(coarse.context(frame));
    const GBuffer gbuffer = render_gbuffer(frame, screen.guides, is_transparent(request));
    Lighting lighting;
    Buffer<uvec2> color;
    if (needs_lighting(settings.view)) {
        lighting = light(frame, coarse, gbuffer);
        color = compose(frame, gbuffer, lighting);
        screen.shading_rate.survey(frame, gbuffer, lighting, color);
    }

    Picture picture;
    if (is_debug_view(settings.view)) {
        picture = debug_picture(frame, request.size, gbuffer, {coarse, probes, lighting, screen.bounce.accumulated()});
    } else if (request.upscaler) {
        screen.reconstructor = {};
        picture = upscale_externally(frame, request, gbuffer, color, exposure);
    } else {
        picture = reconstruct(frame, request.size, gbuffer, lighting, color);
    }
    picture.geometry = {frame.view, gbuffer.guides, gbuffer.motions, frame.still_frames > 0};
    screen.between = settings.frame_generation ? picture_between(graph, screen.earlier, picture) : Picture();
    screen.earlier = settings.frame_generation ? picture : Picture();
    return picture;
}

}  // namespace dapple
