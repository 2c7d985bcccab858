#include "render/display/display.h"

#include "base/log.h"
#include "render/calibrated/calibrated.h"
#include "render/display/passes.h"
#include "render/lens/depth_of_field.h"
#include "render/lens/focus.h"
#include "render/shutter/motion_blur.h"
#include "render_shaders.h"
#include "scene/color_temperature.h"

namespace dapple {
namespace {

constexpr double focusing_seconds = 0.15;

bool shows_light(const Settings& settings) {
    return settings.mode == Mode::reference || settings.view == ViewKind::lit || settings.view == ViewKind::direct ||
           settings.view == ViewKind::bounce || settings.view == ViewKind::reflections;
}

/// A camera that leaves data as it is.
Settings effects_of(const Settings& settings) {
    if (shows_light(settings)) {
        return settings;
    }
    return {.tone_curve = ToneCurve::clip, .auto_exposure = false, .shutter_angle = 0, .dither = false};
}

}  // namespace

void validate_overlay(const Frame& frame) {
    const DisplayImage* overlay = frame.overlay.get();
    if (overlay != nullptr && (overlay->size != frame.size || overlay->pixels.size() != frame.size.area())) {
        fail("the overlay is {}x{} and holds {} pixels, but the frame is {}x{}", overlay->size.width,
             overlay->size.height, overlay->pixels.size(), frame.size.width, frame.size.height);
    }
}

bool Display::has_moved(const Frame& frame) const {
    if (!last || frame.cut) {
        return false;
    }
    const Frame earlier{.size = frame.size, .viewpoint = last->viewpoint};
    const dvec3 origin = to_glm(frame.viewpoint.world_from_camera)[3];
    return frame.time != last->time ||
           !shows_the_same(view_of(frame, frame.size, origin), view_of(earlier, frame.size, origin));
}

double Display::easing_seconds(const Frame& frame, const Settings& settings, double seconds) const {
    if (seconds > 0) {
        return seconds;
    }
    return !frame.cut && settings.mode != Mode::reference && (live || has_moved(frame)) ? frame.interval : 0;
}

Picture Display::defocus(FrameGraph& graph, const Picture& picture, const Frame& frame, const Settings& settings) {
    const float aperture = aperture_radius(frame.viewpoint.camera, effects_of(settings));
    const bool is_sharp = aperture == 0 || !picture.geometry.guides;
    if (is_sharp || frame.cut) {
        focus = depths = {};
    }
    if (is_sharp) {
        return picture;
    }
    const double seconds = focus && has_moved(frame) ? frame.time - last->time : 0;
    const float share = focus ? eased_share(easing_seconds(frame, settings, seconds), focusing_seconds) : 1;
    if (!focus) {
        focus = graph.persistent<float>(1);
    }
    pull_focus(graph, picture.geometry, settings, share, focus);
    Picture blurred = picture;
    blurred.pixels = depth_of_field(graph, picture, aperture, focus, depths);
    return blurred;
}

Buffer<uint> Display::develop(FrameGraph& graph, const Picture& picture, const Frame& frame, const Settings& settings,
                              double seconds) {
    if (!frame.radiance_only || frame.upscaler) {
        metering.update(graph, picture, effects_of(settings), easing_seconds(frame, settings, seconds));
    }
    moving = has_moved(frame);
    live = moving || (live && !frame.cut);
    last = {frame.time, frame.viewpoint};
    if (frame.radiance_only) {
        last_glow = {};
        return {};
    }
    if (overlay != frame.overlay) {
        overlay = frame.overlay;
        overlay_pixels = {};
        if (overlay) {
            const auto uploaded = graph.upload(overlay->pixels);
            overlay_pixels = {uploaded.range, uploaded.count};
        }
    }
    if (frame.cut) {
        last_glow = {};
    }
    Buffer<uint> pixels = finish(graph, picture, frame, settings, last_glow);
    if (!shows_light(settings)) {
        metering = {};  // Light must not adapt from the exposure of data
    }
    return pixels;
}

Picture Display::defocus_beside(FrameGraph& graph, const Picture& picture, const Frame& frame,
                                const Settings& settings) const {
    Picture blurred = picture;
    if (focus && picture.geometry.guides) {
        Buffer<float> no_depths;
        blurred.pixels =
            depth_of_field(graph, picture, aperture_radius(frame.viewpoint.camera, settings), focus, no_depths);
    }
    return blurred;
}

Buffer<uint> Display::develop_beside(FrameGraph& graph, const Picture& picture, const Frame& frame,
                                     const Settings& settings) const {
    if (frame.radiance_only) {
        return {};
    }
    GlowHistory later{last_glow.pixels, last_glow.size, -0.5F};
    return finish(graph, picture, frame, settings, later);
}

Buffer<uint> Display::finish(FrameGraph& graph, Picture picture, const Frame& frame, const Settings& settings,
                             GlowHistory& glow_history) const {
    const Settings effects = effects_of(settings);
    if (effects.shutter_angle > 0 && picture.geometry.motions) {
        if (moving && !picture.geometry.at_rest) {
            picture.pixels = motion_blur(graph, picture, effects.shutter_angle / 360);
        } else {
            prepare_motion_blur(graph);
        }
    }
    picture = through_lens(graph, picture, frame);
    const PixelGrid grid{to_glm(picture.size), frame.viewpoint.camera.projection == Projection::panorama ? 1U : 0U};
    const Glow glow = bloom(graph, picture, grid, effects.bloom, effects.bloom_radius, glow_history);
    glow_history = glow.history;
    const Buffer<float> factor = shows_light(settings) ? exposure(graph) : Exposure().factor(graph);
    const auto time_bits = std::bit_cast<uvec2>(frame.time);

    Buffer<uint> pixels = graph.transient<uint>(picture.size.area());
    graph.compute(
        "tone_map", {shaders::display_tone_map, static_cast<uint>(effects.tone_curve)}, picture.size,
        DisplayToneMap{.picture = read(picture.pixels),
                       .glow = read(glow.pixels),
                       .exposure = read(factor),
                       .overlay = read(overlay && overlay->size == picture.size ? overlay_pixels : Buffer<uint>()),
                       .pixels = write(pixels),
                       .grid = grid,
                       .balance = white_balance(effects.white_kelvin, effects.tint),
                       .sharpening = effects.sharpening,
                       .glow_share = glow.share,
                       .grain = effects.grain,
                       .grain_key = {time_bits.x ^ static_cast<uint>(effects.seed), time_bits.y},
                       .dithers = effects.dither ? 1U : 0U});
    return pixels;
}

}  // namespace dapple
