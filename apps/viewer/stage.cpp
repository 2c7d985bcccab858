#include "stage.h"

#include <fmt/format.h>

namespace dapple::viewer {
namespace {

/// Longer than the pauses within one movement of a hand.
constexpr double seconds_until_rest = 0.4;

}  // namespace

Stage::Stage(Session& shown, Window& target)
    : pacer(shown.renderer.device().type), session(&shown), window(&target), working_settings(shown.settings()) {}

double Stage::divider() const {
    return session->settings().mode == Mode::reference ? 0 : session->divider.value_or(1);
}

bool Stage::wants_frame() const {
    // Under a divider at the very edge the frame is hidden, but still gives the exposure.
    return last_failure.empty() && session->settings().mode == Mode::realtime &&
           (still_frames < Pacer::frames_to_settle(session->meter.scale()) || (never_rests && !wants_paths()));
}

bool Stage::wants_paths() const {
    return last_failure.empty() && shows_paths() && (moving || paths_so_far < session->settings().reference_samples);
}

bool Stage::notice_changes(const Frame& frame) {
    const Camera& camera = frame.viewpoint.camera;
    const Shown now{frame.viewpoint.world_from_camera,
                    {camera.vertical_fov, camera.half_height},
                    frame.time,
                    session->document.revision(),
                    frame.size};
    const bool moved = std::exchange(last, now) != now;
    const bool changed = std::exchange(last_settings, session->settings()) != session->settings() || moved || frame.cut;
    // One change of a setting keeps the picture sharp, but a dragged slider must be followed quickly.
    if (moved || (changed && seconds_since(last_change) < seconds_until_rest)) {
        last_motion = Clock::now();
    }
    const bool was_moving = std::exchange(moving, seconds_since(last_motion) < seconds_until_rest);
    if (changed) {
        last_change = Clock::now();
        last_failure.clear();
    }
    if (changed || was_moving) {
        still_frames = 0;
        paths_so_far = 0;
    }
    cut |= frame.cut;
    return changed;
}

bool Stage::draw(const Frame& frame) {
    bool has_drawn = false;
    Renderer& renderer = session->renderer;
    const Plan plan = pacer.plan(frame.size, session->settings(), session->preset_name(), moving);
    renderer.count_rays(counts_rays);
    Frame planned = frame;
    planned.size = plan.size;
    if (wants_paths()) {
        planned.cut = false;  // Whatever makes a cut also makes it start again
        paths_so_far = renderer.converge(planned, session->settings(), pacer.samples());
        if (paths_so_far > 0) {
            has_drawn = has_paths = window->keep(PictureKind::reference);
            working_settings = wants_frame() ? working_settings : session->settings();
        }
    }
    if (wants_frame()) {
        planned.cut = cut;
        planned.interval = last_drawn ? std::clamp(seconds_since(*last_drawn), 1e-3, 1.0) : frame.interval;
        const Drawn drawn = renderer.render(planned, plan.settings);
        if (drawn != Drawn::nothing) {
            cut = false;
            has_drawn |= window->keep(PictureKind::frame);
            has_between = moving && plan.settings.frame_generation && window->keep(PictureKind::between);
        }
        if (drawn == Drawn::as_asked) {
            still_frames += moving ? 0 : 1;
            working_settings = session->settings();
        }
    }
    session->has_picture |= has_drawn;
    return has_drawn;
}

void Stage::recover(const std::exception& error) {
    session->messages.say(Tone::error, error.what());
    if (session->settings() != working_settings) {
        session->restore_settings(working_settings);
        session->messages.say(Tone::note, "The settings are back as they were");
    } else {
        last_failure = error.what();
    }
}

void Stage::render(const Frame& frame, bool yields) {
    const bool changed = notice_changes(frame);
    const bool is_due = !is_settled() && (changed || !yields || !pacer.on_processor);
    const Clock::time_point start = Clock::now();
    has_between = false;
    has_paths &= shows_paths();
    bool has_drawn = false;
    try {
        has_drawn = is_due && draw(frame);
    } catch (const std::exception& error) {
        recover(error);
    }
    if (has_drawn && last_drawn) {
        session->meter.add_interval(std::chrono::duration<double>(start - *last_drawn).count());
    }
    last_drawn = has_drawn ? std::optional(start) : std::nullopt;

    for (FrameStatistics& finished : session->renderer.finished_frames()) {
        pacer.observe(finished, moving);
        if (finished.converging == (session->settings().mode == Mode::reference)) {
            session->meter.add(std::move(finished), frame.size);
        }
    }
}

std::vector<WindowStrip> Stage::strips(PictureKind realtime) const {
    if (!has_paths) {
        return {{realtime}};
    }
    return {{realtime, 0, divider()}, {PictureKind::reference, divider(), 1}};
}

void Stage::take_screenshot(Size size) {
    const bool is_reference = session->settings().mode == Mode::reference;
    const bool is_ready = !moving && (is_reference || still_frames > 0) && (!shows_paths() || paths_so_far >= 1);
    if (!session->wanted_screenshot || !session->has_picture ||
        !(is_ready || session->is_in_motion() || !last_failure.empty())) {
        return;
    }
    const std::filesystem::path file = *std::exchange(session->wanted_screenshot, std::nullopt);
    session->messages.attempt([&] {
        if (image_kind(file) == ImageKind::display) {
            write_image(file, window->capture(size, strips()));
        } else {
            write_image(file, session->renderer.radiance(is_reference ? PictureKind::reference : PictureKind::frame));
        }
        session->messages.say(Tone::note, fmt::format("Wrote {}", file.string()));
    });
}

}  // namespace dapple::viewer
