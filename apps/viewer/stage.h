#pragma once

#include "dapple/window.h"
#include "session/pacer.h"
#include "session/session.h"

namespace dapple::viewer {

/// Keeps the window's pictures up to date with a session, and stops rendering once they have settled.
class Stage {
public:
    Stage(Session& shown, Window& target);

    /// Renders what is due. While `yields`, it leaves a slow device free for the
    /// interface unless the picture is out of date.
    void render(const Frame& frame, bool yields);

    /// `realtime` chooses between the frame and the picture before it that frame generation makes.
    [[nodiscard]] std::vector<WindowStrip> strips(PictureKind realtime = PictureKind::frame) const;

    /// Writes the screenshot that the session wants, as soon as the picture shows the session as it is.
    void take_screenshot(Size size);

    [[nodiscard]] bool is_settled() const { return !wants_frame() && !wants_paths(); }
    [[nodiscard]] double paths() const { return paths_so_far; }
    [[nodiscard]] bool shows_paths() const { return divider() < 1; }
    [[nodiscard]] const std::string& failure() const { return last_failure; }

    Pacer pacer;
    bool has_between = false;  ///< The last render() also gave the picture half way from the frame before
    bool never_rests = false;  ///< So that the graphs go on
    bool counts_rays = false;

private:
    struct Shown {
        Matrix4 world_from_camera{};
        std::array<double, 2> lens{};
        double time = 0;
        std::uint64_t revision = 0;
        Size size;
        bool operator==(const Shown&) const = default;
    };

    /// Returns whether anything has changed.
    bool notice_changes(const Frame& frame);

    /// Returns whether there is a new picture.
    bool draw(const Frame& frame);
    void recover(const std::exception& error);
    [[nodiscard]] double divider() const;
    [[nodiscard]] bool wants_frame() const;
    [[nodiscard]] bool wants_paths() const;

    Session* session;
    Window* window;
    Shown last;
    Settings last_settings;
    Settings working_settings;  ///< The last that gave a frame
    Clock::time_point last_change;
    Clock::time_point last_motion;
    std::optional<Clock::time_point> last_drawn;  ///< In the turn before this one
    bool moving = false;
    bool cut = false;
    bool has_paths = false;
    int still_frames = 0;  ///< Drawn as asked, at rest
    double paths_so_far = 0;
    std::string last_failure;
};

}  // namespace dapple::viewer
