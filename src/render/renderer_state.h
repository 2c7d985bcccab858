#pragma once

#include <optional>

#include "dapple/renderer.h"
#include "render/display/display.h"
#include "render/frame.h"
#include "render/live_scene.h"
#include "render/progressive/convergence.h"

namespace dapple {

struct FinishedPicture {
    Picture linear;
    Buffer<uint> developed;
};

/// All that frames carry from one to the next, besides the scene. A rehearsal works on a copy.
struct Drawing {
    void draw(FrameGraph& graph, const Worlds& worlds, const Frame& asked, const Settings& settings, bool changed,
              const Progress& progress);

    /// Returns the paths for each pixel so far.
    double converge(FrameGraph& graph, const Worlds& worlds, const Frame& asked, const Settings& settings, bool changed,
                    double samples);

    [[nodiscard]] const FinishedPicture& picture(PictureKind kind) const;

    struct Request {
        Frame frame;
        Settings settings;
    };
    std::optional<Request> last;     ///< That draw() was given
    std::optional<Frame> last_seen;  ///< By either
    Frame earlier_frame;             ///< Than `last`; or the same, after a cut
    std::optional<RealtimeFrame> realtime;
    Display display;
    FinishedPicture frame;
    FinishedPicture between;

    Convergence convergence;
    Display reference_display;
    FinishedPicture reference;
};

struct Renderer::State {
    explicit State(const DeviceOptions& options) : device(options) {}

    /// Throws if there is none.
    LiveScene& scene();

    /// The world of the last frame, or a new one if an edit or a failure has dropped that.
    const DeviceScene& world();

    void set_scene(std::shared_ptr<const Scene> source, Scene* editable, const Settings& settings);
    Drawn draw(const Frame& frame, const Settings& requested, const Progress& progress);
    double converge(const Frame& frame, const Settings& requested, double samples);

    /// Refuses a bad request with everything intact. If the work itself fails, what is on the device is half written,
    /// so all of it is dropped, and the next frame starts afresh.
    void attempt(const Frame& frame, const Settings& settings, const std::function<void()>& work);

    /// Brings the worlds to the frame's moment, and to the edits and settings if `draw` is given and can be done on
    /// them.
    void advance(const Frame& frame, const Settings& settings, const std::function<void(const Worlds&)>& draw);

    /// The settings that hold where the camera is.
    Settings settings_for(const Frame& frame, const Settings& requested);

    /// Whether the work can be done without waiting for pipelines, or else whether waiting is allowed.
    bool can_do(const std::function<void()>& work);
    void rehearse_draw(const Worlds& worlds, const Frame& frame, Settings settings);
    void end_frame(const Picture& picture, bool converging);

    gpu::Device device;
    FrameGraph graph{device};
    std::optional<LiveScene> live;
    Drawing drawing;
    bool in_background = false;
    bool frame_is_waiting = false;  ///< The last call was to render(), and could not take new worlds into use

    // LiveScene::changes, when each picture was last drawn.
    std::uint64_t drawn_changes = 0;
    std::uint64_t converged_changes = 0;
};

}  // namespace dapple
