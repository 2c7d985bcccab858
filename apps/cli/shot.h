#pragma once

#include <memory>

#include "options.h"

namespace dapple::cli {

void change_environment(std::optional<Environment>& environment, const EnvironmentOptions& options);

/// A camera's node, or a fixed view.
std::variant<Index, Viewpoint> choose_camera(const Scene& scene, const ShotOptions& options, double time);

/// With validation if DAPPLE_VALIDATION is 1. Says which device `auto` took.
Renderer open_device(DeviceOptions options);

/// The preset, then what the scene asks for, then the command line's changes.
Settings resolve_settings(const SettingOptions& options, const Scene& scene);

/// What --camera knows a camera by.
const std::string& camera_name(const Scene& scene, Index camera_node);

/// With the command line's environment.
std::shared_ptr<Scene> load_shot_scene(const ShotOptions& options);

/// A scene, a camera and settings, ready to render at any moment.
class Shot {
public:
    explicit Shot(const ShotOptions& shot_options) : Shot(shot_options, load_shot_scene(shot_options)) {}
    Shot(ShotOptions shot_options, std::shared_ptr<Scene> loaded);

    /// Frames that are rendered up to and including the first picture.
    [[nodiscard]] int settling_frames() const;

    /// The moment of the first picture.
    [[nodiscard]] double start_time() const;
    [[nodiscard]] double time_of(std::int64_t frame_number) const;
    [[nodiscard]] Frame frame_at(double time) const;

    /// Renders from nothing to the first picture. Progress counts frames, so it runs to settling_frames().
    void settle(const Progress& frames_done) { settle(frame_at(start_time()), chosen_settings, frames_done); }
    void settle(Frame frame, const Settings& settings, const Progress& frames_done);

    [[nodiscard]] const Settings& settings() const { return chosen_settings; }
    [[nodiscard]] const Scene& loaded_scene() const { return *scene; }

    /// Empty unless the camera is one of the scene's.
    [[nodiscard]] std::string chosen_camera_name() const {
        const Index* node = std::get_if<Index>(&camera);
        return node != nullptr ? camera_name(*scene, *node) : "";
    }

    /// The first call opens the device, and gives it the scene.
    Renderer& renderer();

private:
    [[nodiscard]] Viewpoint viewpoint_at(double time) const;

    ShotOptions options;
    std::shared_ptr<Scene> scene;
    Settings chosen_settings;
    std::variant<Index, Viewpoint> camera;  ///< A node that may move, or a fixed view
    Double3 turntable_center{0, 0, 0};
    std::optional<Intrinsics> intrinsics;
    std::optional<Renderer> device_renderer;
};

}  // namespace dapple::cli
