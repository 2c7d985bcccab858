#include "session/pacer.h"

#include <algorithm>
#include <cmath>

namespace dapple::viewer {
namespace {

constexpr std::array ladder_steps{1 / 3.0, 1 / 2.0, 3 / 4.0, 1.0};
constexpr double most_rows_on_lowest_step = 180;  // A larger window goes below a third, and keeps the frame rate
constexpr float lowest_scale = 0.25F;             // That the settings allow
constexpr int votes_for_a_step = 4;

// With the window's own few milliseconds, over 10 frames a second.
constexpr float moving_milliseconds = 85;
// Input waits for a frame, so even those of a still picture are kept short. Over time they add up to every pixel.
constexpr float resting_milliseconds = 300;

constexpr double path_tracer_milliseconds_on_gpu = 12;

float target_of(std::string_view preset) {
    return preset == "performance" ? 1000 / 60.0F : preset == "quality" ? 1000 / 30.0F : 0;
}

void lighten(Settings& settings) {
    settings.gi_resolution = Resolution::half;
    settings.lights_with_bounce = true;
    settings.gi_rays = 1;
    settings.light_candidates = 1;
    settings.probe_budget = std::min(settings.probe_budget, 128);
    settings.glossy_roughness = std::min(settings.glossy_roughness, 0.35F);
    settings.mirror_bounces = std::min(settings.mirror_bounces, 3);
    settings.denoiser_levels = std::min(settings.denoiser_levels, 3);
    settings.shutter_angle = 0;
}

Size share_of(Size size, double share) {
    const auto side = [&](std::uint32_t pixels) {
        return static_cast<std::uint32_t>(std::ceil(pixels * share - 1e-6));
    };
    return {side(size.width), side(size.height)};
}

}  // namespace

double Pacer::Ladder::share(Size window) const {
    const double shrink = std::min(1.0, most_rows_on_lowest_step / (window.height * ladder_steps.front()));
    return step + 1 == ladder_steps.size() ? 1 : ladder_steps[step] * shrink;
}

void Pacer::Ladder::vote(bool down, bool up) {
    votes = down ? std::min(votes, 0) - 1 : up ? std::max(votes, 0) + 1 : 0;
    if (std::abs(votes) == votes_for_a_step) {
        step = down ? std::max<std::size_t>(step, 1) - 1 : std::min(step + 1, ladder_steps.size() - 1);
        votes = 0;
    }
}

Plan Pacer::plan(Size window, const Settings& settings, std::string_view preset, bool moving) const {
    Plan plan{window, settings};
    plan.settings.mode = Mode::realtime;
    if (settings.target_milliseconds > 0) {
        return plan;
    }
    if (!on_processor) {
        plan.settings.target_milliseconds = target_of(preset);
        return plan;
    }
    // The passes at output size cost as much as the lighting does at a third of it, so frames in motion have a
    // smaller output too, which the window stretches.
    double output = 1;
    double most = std::min<double>(settings.scale, resting_scale.share(window));
    if (moving && lightens) {
        output = moving_output.share(window);
        most = std::min(1.0, settings.scale / output);
        plan.size = share_of(window, output);
    }
    if (output < 1) {
        lighten(plan.settings);
    }
    plan.settings.automatic_scale = false;
    plan.settings.target_milliseconds = moving ? moving_milliseconds : resting_milliseconds;
    plan.settings.scale = std::max(static_cast<float>(most), lowest_scale);
    plan.settings.least_scale =
        std::clamp(static_cast<float>(Ladder().share(window) / output), lowest_scale, plan.settings.scale);
    return plan;
}

void Pacer::observe(const FrameStatistics& frame, bool moving) {
    const double target = moving ? moving_milliseconds : resting_milliseconds;
    if (frame.converging) {
        const double budget = !on_processor ? path_tracer_milliseconds_on_gpu : moving ? target / 2 : target;
        // The root damps it, since the frame that is measured is a few behind.
        const double factor = std::sqrt(budget / std::max(frame.milliseconds, 1e-3));
        samples_per_frame = std::clamp(samples_per_frame * std::clamp(factor, 0.5, 1.5), 1 / 256.0, 64.0);
        return;
    }
    const bool is_slow = frame.milliseconds > 1.1 * target;
    const bool has_room = frame.milliseconds < 0.6 * target;
    if (moving && lightens) {
        moving_output.vote(is_slow || frame.scale < 0.6F, has_room && frame.scale > 0.99F);
    } else {
        resting_scale.vote(is_slow, has_room);
    }
}

int Pacer::frames_to_settle(double scale) {
    constexpr double frames_for_bounce_light = 96;
    constexpr double samples_for_each_pixel = 24;
    return static_cast<int>(frames_for_bounce_light + samples_for_each_pixel / std::max(scale * scale, 1 / 16.0));
}

}  // namespace dapple::viewer
