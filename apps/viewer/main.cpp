#include <fmt/format.h>

#include <thread>

#include "cli/shot.h"
#include "interface/interface.h"
#include "screen.h"
#include "speakers.h"
#include "stage.h"
#include "surface.h"

namespace dapple::viewer {
namespace {

constexpr double seconds_between_file_checks = 0.2;
constexpr double seconds_between_soundings = 0.05;  // While the picture rests

/// How long after any input the interface stays smooth, for tooltips and the next click.
constexpr double attentive_seconds = 0.6;

constexpr double seconds_between_refreshes = 1 / 60.0;

class Viewer {
public:
    Viewer(DesktopWindow& desktop_window, Session& shown)
        : desktop(&desktop_window),
          session(&shown),
          screen(desktop_window, shown.renderer),
          stage(shown, screen.window),
          speakers(shown),
          interface(shown, stage, desktop_window) {}

    void run() {
        while (!session->wants_to_quit) {
            const Clock::time_point start = Clock::now();
            take_events();
            if (seconds_since(last_file_check) >= seconds_between_file_checks) {
                last_file_check = Clock::now();
                session->check_files();
            }
            if (desktop->is_visible()) {
                draw();
            } else {
                speakers.update({.viewpoint = session->viewpoint(), .time = session->playback.time}, Clock::now());
            }
            wait_for_refresh(start);
        }
    }

private:
    [[nodiscard]] bool is_attentive() const { return seconds_since(last_input) < attentive_seconds; }

    /// lavapipe presents without waiting for the display.
    void wait_for_refresh(Clock::time_point since) const {
        if (stage.pacer.on_processor) {
            std::this_thread::sleep_until(since + std::chrono::duration<double>(seconds_between_refreshes));
        }
    }

    void take_events() {
        const bool is_busy = desktop->is_visible() && (!stage.is_settled() || is_attentive());
        const double longest_sleep = speakers.is_playing() ? seconds_between_soundings : seconds_between_file_checks;
        const Events events = screen.take_events(is_busy ? 0 : longest_sleep);
        if (!is_busy) {
            last_turn = Clock::now();  // Neither playback nor flying covers the time asleep
        }
        if (events.any) {
            last_input = Clock::now();
        }
        for (const std::filesystem::path& file : events.dropped) {
            session->messages.attempt([&] { session->open(file); });
        }
        if (events.close) {
            session->ask_to_quit();
            if (session->question && !desktop->is_visible()) {
                desktop->restore();
            }
        }
        if (events.terminate) {
            session->rescue_edits();
            session->wants_to_quit = true;
        }
    }

    void draw() {
        double seconds = seconds_since(std::exchange(last_turn, Clock::now()));
        screen.build_interface([&] { interface.build(std::exchange(seconds, 0)); });
        const Size size = desktop->pixels();
        const Frame frame = session->take_frame(size);
        stage.render(frame, is_attentive() && !session->wanted_screenshot);
        speakers.update(frame, last_turn);
        if (stage.has_between) {
            const Clock::time_point start = Clock::now();
            screen.present(stage.strips(PictureKind::between));
            wait_for_refresh(start);
        }
        screen.present(stage.strips());
        stage.take_screenshot(size);
        desktop->set_title(fmt::format("{}{} - Dapple", session->file().filename().string(),
                                       session->document.has_unsaved_edits() ? " *" : ""));
    }

    DesktopWindow* desktop;
    Session* session;
    Screen screen;
    Stage stage;
    Speakers speakers;
    Interface interface;
    Clock::time_point last_input;
    Clock::time_point last_file_check;
    Clock::time_point last_turn = Clock::now();
};

void view(cli::ShotOptions options) {
    Messages messages;
    DesktopWindow desktop(options.size);
    EditableScene loaded = load_with_options(options);
    options.device.window_extensions = surface_extensions(desktop.handle());
    Renderer renderer = cli::open_device(options.device);
    renderer.build_pipelines_in_background(true);
    Session session(renderer, messages, std::move(options), std::move(loaded));
    try {
        Viewer(desktop, session).run();
    } catch (...) {
        session.rescue_edits();
        throw;
    }
}

}  // namespace
}  // namespace dapple::viewer

int main(int argument_count, char** arguments) {
    using namespace dapple;
    const auto report = [](const std::exception& error) { std::fprintf(stderr, "error: %s\n", error.what()); };
    try {
        const cli::Command command = cli::parse_command_line(argument_count, arguments);
        if (!std::holds_alternative<cli::ViewCommand>(command)) {
            throw cli::UsageError("this program is started by `dapple view SCENE`");
        }
        viewer::view(std::get<cli::ViewCommand>(command).shot);
        return 0;
    } catch (const cli::UsageError& error) {
        report(error);
        return 2;
    } catch (const std::exception& error) {
        report(error);
        return 1;
    }
}
