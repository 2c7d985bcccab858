#include "session/pacer.h"

#include <algorithm>
#include <cmath>

namespace dapple::viewer {
namespace {

// On the CPU device the passes at output size cost as much as the lighting, so frames in motion have a smaller
// output too, which the window stretches. The renderer's dynamic resolution chooses the scale within each step.
constexpr std::array output_steps{1 / 3.0, 1 / 2.0, 3 / 4.0, 1.0};
constexpr double least_scale_of_window = 1 / 3.0;
constexpr double most_rows_at_least_scale = 180;  // A larger window goes below a third, and keeps the frame rate
constexpr int frames_before_a_step = 8;

// With the window's own few milliseconds, over 10 frames a second.
constexpr float moving_milliseconds = 85;
// Input waits for a frame, so even those of a still picture are kept short. Over time they add up to every pixel.
constexpr float resting_milliseconds = 300;

constexpr double path_tracer_milliseconds_on_processor = 100;
constexpr double path_tracer_milliseconds = 12;

float target_of(std::string_view preset) {
    return preset == "performance" ? 1000 / 60.0F : preset == "quality" ? 1000 / 30.0F : 0;
}

void lighten(Settings& settings) {
    settings.gi_resolution = Resolution::half;
    settings.gi_rays = 1;
    settings.light_candidates = 1;
    settings.probe_budget = std::min(settings.probe_budget, 256);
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
    const double shrink = std::min(1.0, most_rows_at_least_scale / (window.height * least_scale_of_window));
    const double least = least_scale_of_window * shrink;
    double output = 1;
    if (moving && lightens) {
        output = output_step == output_steps.size() - 1 ? 1 : output_steps[output_step] * shrink;
        plan.size = share_of(window, output);
        lighten(plan.settings);
    }
    plan.settings.target_milliseconds = moving ? moving_milliseconds : resting_milliseconds;
    plan.settings.scale = static_cast<float>(std::min(1.0, settings.scale / output));
    plan.settings.least_scale = std::clamp(static_cast<float>(least / output), 0.25F, plan.settings.scale);
    return plan;
}

void Pacer::observe(const FrameStatistics& frame, bool moving) {
    if (frame.converging) {
        const double budget = on_processor ? path_tracer_milliseconds_on_processor : path_tracer_milliseconds;
        // The root damps it, since the frame that is measured is a few behind.
        const double factor = std::sqrt(budget / std::max(frame.milliseconds, 1e-3));
        samples_per_frame = std::clamp(samples_per_frame * std::clamp(factor, 0.5, 1.25), 1 / 256.0, 64.0);
        return;
    }
    if (!moving || !on_processor) {
        frames_over = 0;
        return;
    }
    const bool is_slow = frame.milliseconds > 1.1 * moving_milliseconds || frame.scale < 0.6F;
    const bool has_room = frame.milliseconds < 0.6 * moving_milliseconds && frame.scale > 0.99F;
    frames_over = is_slow ? std::max(frames_over, 0) + 1 : has_room ? std::min(frames_over, 0) - 1 : 0;
    if (std::abs(frames_over) == frames_before_a_step) {
        output_step =
            is_slow ? std::max<std::size_t>(output_step, 1) - 1 : std::min(output_step + 1, output_steps.size() - 1);
        frames_over = 0;
    }
}

int Pacer::frames_to_settle(double scale) {
    constexpr double frames_for_bounce_light = 96;
    constexpr double samples_for_each_pixel = 24;
    return static_cast<int>(frames_for_bounce_light + samples_for_each_pixel / std::max(scale * scale, 1 / 16.0));
}

}  // namespace dapple::viewer
