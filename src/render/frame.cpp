#include "render/frame.h"

#include "geometry/features.h"
#include "render/caustics/caustics.h"
#include "render/compose/compose.h"
#include "render/debug/debug.h"
#include "render/direct/direct.h"
#include "render/forcing.h"
#include "render/generate/generate.h"
#include "render/occlusion/occlusion.h"
#include "render/probe_light/probe_light.h"
#include "render/raster/meshlets.h"
#include "render/raster/visibility.h"
#include "render/rayless/screen_tracer.h"
#include "render/reflections/reflections.h"
#include "render/spatial/spatial.h"
#include "render/splat/splat.h"
#include "render/subsurface/subsurface.h"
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
constexpr DenoiserStyle splat_style{.name = "bounce.denoise", .most_frames = 16};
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

struct RealtimeFrame::Lit {
    const GBuffer& gbuffer;
    const Buffer<Ancestor>& ancestors;
    const Sources& sources;
    const DirectLight& direct;
};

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
        probes = layout.gi_method == previous_settings.gi_method ? probes : Probes();
        previous_view = view;
    }
    const bool shares = settings.lights_with_bounce && settings.gi_method == GiMethod::traced &&
                        settings.view != ViewKind::direct && settings.view != ViewKind::bounce;
    if (std::exchange(screen.lights_with_bounce, shares) != shares) {
        screen.bounce = {};
    }
    const bool is_edited = changed || of_light(settings) != of_light(previous_settings);
    if (frames > 0 && (is_edited || view.flags != previous_view.flags || view.background != previous_view.background)) {
        changing_until = frames + settling_frames;
    }
    previous_settings = settings;
    const bool is_placed_anew = std::exchange(placings, placings_of(world.geometry)) != placings_of(world.geometry);
    if (changed || is_placed_anew) {
        known_bounds.clear();
    }
    const bool is_still =
        frames >= changing_until && shows_the_same(view, previous_view) && frame.size == screen.output;
    screen.still_frames = is_still ? screen.still_frames + 1 : 0;
    screen.output = frame.size;
    const Moment moment{frames++, static_cast<uint>(settings.seed) * 0x9E3779B9U};
    return {.graph = graph,
            .world = world,
            .tracer = *world.tracer,
            .settings = settings,
            .sampling = sampling,
            .view = view,
            .previous_view = std::exchange(previous_view, view),
            .moment = moment,
            .changing = moment.frame < changing_until,
            .still_frames = screen.still_frames,
            .is_edited = is_edited || is_placed_anew,
            .known_bounds = &known_bounds};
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
    const CausticPlan caustics = plan_caustics(frame);
    MappedTracer stopped_by_glass(frame, caustics.lights);
    const Context shadowing = frame.in(frame.world, stopped_by_glass.if_needed());
    lighting.sun_visibility =
        shade_sun_by_media(frame, gbuffer, sun_visibility(shadowing, gbuffer, ancestors, screen.sun));

    const bool is_half = frame.settings.gi_resolution == Resolution::half;
    const bool shares = screen.lights_with_bounce;
    const Sources sources = shares && is_half ? half_resolution_sources(frame, gbuffer)
                                              : variable_rate_sources(frame, gbuffer, ancestors, lighting.rates);
    DirectLight direct = direct_light(shadowing, gbuffer, sources);
    direct.diffuse = add_subsurface_light(frame, gbuffer, add_caustics(frame, gbuffer, caustics, direct.diffuse));
    lighting.direct = denoise(screen.direct, shares ? Signal() : direct.diffuse, direct_style);

    add_bounce_light(frame, coarse, {gbuffer, ancestors, sources, direct}, lighting);
    return lighting;
}

void RealtimeFrame::add_bounce_light(const Context& frame, const CoarseWorld& coarse, const Lit& lit,
                                     Lighting& lighting) {
    const auto& [gbuffer, ancestors, sources, direct] = lit;
    const Settings& settings = frame.settings;
    const Context gathering = coarse.context(frame);
    const GBuffer seated = coarse.seat(frame, gbuffer);
    const Accumulated earlier = screen.bounce.accumulated();
    const auto on_screen = [&] {
        return screen_light(frame, gbuffer, lighting.sun_visibility, lighting.direct, ancestors, earlier);
    };
    const auto denoise_diffuse = [&](const Signal& noisy, const DenoiserStyle& style) {
        const ScopeEnd aside = frame.graph.aside();  // It fills the gaps between the glossy rays' passes
        lighting.bounce = screen.bounce.denoise(frame, gbuffer, ancestors, noisy, style);
    };
    const auto denoise_glossy = [&](const Reflections& glossy) {
        const Buffer<Ancestor> of_images = reproject(frame, gbuffer, screen.image_ancestors, glossy.distances);
        lighting.specular = screen.specular.denoise(frame, gbuffer, of_images, glossy.light, specular_style);
    };
    const auto reflect = [&](const Signal& rough, const ScreenLight& seen, const Probes& ends) {
        denoise_glossy(reflections(gathering, seated, sources, seen, ends, rough, direct.specular, lighting.bounce));
    };
    const auto finish_paths = [&](const BounceLight& bounce, int samples, int bounces) {
        denoise_diffuse(bounce.diffuse, bounce_style);
        if (bounce.specular) {
            denoise_glossy(path_reflections(gathering, seated, samples, bounces, bounce.specular, direct.specular));
        }
    };
    const auto finish_irradiance = [&](const Signal& diffuse, const DenoiserStyle& style) {
        const ScreenLight seen = (frame.graph.features() & SPECULAR) != 0 ? on_screen() : ScreenLight();
        denoise_diffuse(diffuse, style);
        if (const Signal rough = rough_reflection(frame, gbuffer, lighting.bounce)) {
            reflect(rough, seen, settings.gi_method == GiMethod::probes ? probes : Probes::nowhere(frame.graph));
        }
    };

    switch (settings.gi_method) {
        case GiMethod::traced: {
            const bool shares = screen.lights_with_bounce;
            const ScreenLight seen = on_screen();
            const bool is_half = settings.gi_resolution == Resolution::half;
            const Sources bouncing = is_half && !shares ? half_resolution_sources(frame, gbuffer) : sources;
            const BounceLight bounce = bounce_light(gathering, seated, bouncing, seen, probes, ancestors, earlier.light,
                                                    shares ? direct.diffuse : Signal());
            denoise_diffuse(bounce.diffuse, bounce_style);
            lighting.links = bounce.links;
            if (bounce.specular) {
                reflect(bounce.specular, seen, probes);
            }
            break;
        }
        case GiMethod::brute_force:
            finish_paths(brute_force_light(gathering, seated), settings.gi_samples, settings.gi_bounces);
            break;
        case GiMethod::final_gather:
            finish_paths(screen.final_gather.light(gathering, seated), 1, 1);
            break;
        case GiMethod::probes:
            finish_irradiance(probe_light(gathering, seated, probes, ancestors, earlier.light), bounce_style);
            break;
        case GiMethod::splat:
        case GiMethod::absent: {
            const Signal splatted = settings.gi_method == GiMethod::splat ? splatted_light(frame, gbuffer) : Signal();
            finish_irradiance(sky_light(frame, gbuffer, splatted), has_sky(frame.world) ? bounce_style : splat_style);
            break;
        }
        case GiMethod::occlusion: {
            const BounceLight ambient = occluded_environment(frame, gbuffer, direct.specular);
            denoise_diffuse(ambient.diffuse, bounce_style);
            lighting.specular = screen.specular.denoise(frame, gbuffer, ancestors, ambient.specular, specular_style);
            break;
        }
    }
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
    const Context plain = begin(graph, world, request, settings, changed);
    const RasterMap rasterised = rasterised_visibility(plain, camera_ray_flags(plain), screen.occluders);

    // Effects ask their questions of one tracer. The screen may stand in for the world, and maps for shadow rays.
    ScreenTracer on_screen(plain, rasterised, captured_cube);
    const Context unmapped = plain.in(world, plain.has_rays() ? plain.tracer : on_screen);
    shadow_maps.update(unmapped);
    MappedTracer mapped(unmapped, shadow_maps);

    Picture picture = draw(unmapped.in(world, mapped.if_needed()), coarse, request, rasterised, exposure);
    Meshlets::release_unused(graph, world.geometry);
    return picture;
}

Picture RealtimeFrame::draw(const Context& frame, const CoarseWorld& coarse, const Frame& request,
                            const RasterMap& rasterised, const Buffer<float>& exposure) {
    FrameGraph& graph = frame.graph;
    const Settings& settings = frame.settings;
    probes.follow(coarse.context(frame));
    const GBuffer gbuffer = render_gbuffer(frame, screen.guides, is_transparent(request), rasterised);
    Lighting lighting;
    Buffer<uvec2> color;
    if (needs_lighting(settings.view)) {
        screen.volumetrics.start(frame, coarse.context(frame), probes, gbuffer);
        particles.start(frame, probes, request.time);
        lighting = light(frame, coarse, gbuffer);
        lighting.media = screen.volumetrics.render(frame, coarse.context(frame), probes, gbuffer);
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
    particles.draw(frame, probes, gbuffer, lighting.media, request.time, picture);
    picture.geometry = {frame.view, gbuffer.guides, gbuffer.motions, frame.still_frames > 0};
    screen.between = settings.frame_generation ? picture_between(graph, screen.earlier, picture) : Picture();
    screen.earlier = settings.frame_generation ? picture : Picture();
    return picture;
}

}  // namespace dapple
