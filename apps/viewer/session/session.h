#pragma once

#include <future>

#include "cli/options.h"
#include "dapple/sound.h"
#include "session/document.h"
#include "session/messages.h"
#include "session/meter.h"
#include "session/navigator.h"
#include "session/watcher.h"

namespace dapple::viewer {

struct Playback {
    double time = 0;
    double duration = 0;
    double speed = 1;
    bool playing = false;
};

/// Something that must not happen without the user's word. Cancelling is always possible.
struct Question {
    struct Answer {
        std::string label;
        std::function<void()> action;
    };
    std::string text;
    std::vector<Answer> answers;
};

struct Selection {
    Index node = none;
    std::vector<Index> materials;
    Index material = none;  ///< The one of them that is being edited
    WorldBounds box;        ///< In the node's axes
};

/// The scene that the options name, in the environment that they ask for.
EditableScene load_with_options(const cli::ShotOptions& options);

/// Everything that the viewer knows and can do, short of a window. session.cpp has the camera, time and settings, and
/// session_files.cpp all that reads or writes a file.
class Session {
public:
    Session(Renderer& device_renderer, Messages& log, cli::ShotOptions start, EditableScene loaded);

    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] const std::filesystem::path& file() const { return options.scene.file; }

    /// Whether anything changes as time passes. Without a duration, time never loops.
    [[nodiscard]] bool has_time() const;

    /// Moves playback on, and the camera with it if it follows one of the scene's.
    void advance(double seconds);

    /// Without any input.
    [[nodiscard]] bool is_in_motion() const { return playback.playing || turntable; }

    /// Forgets the pending cut.
    Frame take_frame(Size size);

    [[nodiscard]] const Viewpoint& viewpoint() const { return navigator.viewpoint(); }
    [[nodiscard]] Index followed_camera() const { return following ? camera_node : none; }
    void follow(Index node);

    void set_field_of_view(double radians);

    /// Leaves the scene's camera, if it follows one.
    Navigator& steer();
    double& flying_speed() { return navigator.speed; }

    /// As steer(), with the pivot on whatever is in the middle of the picture if it has been forgotten.
    Navigator& steer_about_pivot();
    void forget_pivot() { pivot_is_known = false; }

    /// Or the whole scene, if nothing is selected.
    void frame_selection(Size size);

    /// `place` runs from 0, 0 at the top left to 1, 1.
    std::optional<SurfaceHit> pick(Float2 place);

    /// Breaks what is breakable there, away from the camera, and lets time run. It is not an edit, and is not saved.
    void strike(const Double3& point);

    /// Those that hold a light.
    [[nodiscard]] std::span<const Index> lamp_nodes() const { return lamps; }

    void select(Index node, Index material = none);

    /// Of a landscape, only a level template can be selected.
    void select(const SurfaceHit& hit);

    [[nodiscard]] const Settings& settings() const { return chosen; }
    [[nodiscard]] const std::string& preset_name() const { return options.settings.preset; }
    void set(std::string_view key, std::string_view value);
    [[nodiscard]] bool can_run(const Settings& some) const;
    void restore_settings(const Settings& earlier);
    void choose_preset(const std::string& name);

    /// What the preset and the scene file alone would give.
    [[nodiscard]] Settings default_settings() const;

    /// A scene is loaded in the background, after a question if edits would be lost. A map becomes the environment.
    void open(const std::filesystem::path& path);

    /// Loads the file again, and drops the unsaved edits after a question.
    void revert();

    /// Takes over a scene that has been loaded, and starts to load one whose files have changed.
    void check_files();
    void finish_loading();
    [[nodiscard]] bool is_loading() const { return loading.scene.valid(); }

    /// The opened file if it is one of edits, else a name beside it that nothing has.
    [[nodiscard]] std::filesystem::path default_save_file() const;

    /// Asks before it replaces anything that the viewer would not write again. `then` runs once it is saved.
    void save(const std::filesystem::path& path, const std::function<void()>& then = {});

    /// For when nobody can be asked: saves unsaved edits under a new name.
    void rescue_edits();

    /// Without a path, takes a free name in the working folder.
    void ask_for_screenshot(const std::filesystem::path& path = {});
    void ask_to_quit();

    /// With one of the question's answers, or with none to cancel.
    void answer(std::optional<std::size_t> choice);

    Renderer& renderer;
    Messages& messages;

private:
    /// What the user has chosen in place of the camera's own.
    struct Lens {
        std::optional<double> vertical_fov;
        std::optional<Float2> shift;
        bool panorama = false;
        bool operator==(const Lens&) const = default;
    };

    struct Loading {
        std::future<EditableScene> scene;
        cli::ShotOptions options;
        bool is_reload = false;
        bool keeps_edits = false;    ///< Unsaved ones
        std::uint64_t revision = 0;  ///< Of the document when it began
    };

    void start_afresh();
    void find_pivot();
    void place_camera(Viewpoint placed);
    void take_in_scene(std::vector<std::filesystem::path> sources);
    void adopt(EditableScene loaded, const Loading& request);
    void load(cli::ShotOptions wanted, bool is_reload);
    void reload_keeping_edits();
    void after_settling_edits(std::string_view action, const std::function<void()>& then);
    void write_edits(const std::filesystem::path& path);
    [[nodiscard]] bool is_file_of_edits() const;
    [[nodiscard]] std::vector<Index> cameras_of_base() const;
    [[nodiscard]] std::optional<SavedView> view_to_save() const;

    cli::ShotOptions options;
    Settings chosen;
    Watcher watcher;
    std::string known_text;  ///< Of a file of edits, as it was loaded or saved
    Loading loading;
    std::vector<std::future<EditableScene>> abandoned;  ///< Destroying one would wait for it
    std::vector<Index> lamps;
    Navigator navigator;
    Index camera_node = none;  ///< That the lens came from
    bool following = false;
    std::pair<double, std::uint64_t> followed_at;  ///< The time and the revision
    std::optional<Turntable> turntable;
    Lens lens;
    bool pivot_is_known = false;
    bool speed_is_known = false;
    bool animated = false;  ///< In more than its cameras, or in its sound
    bool cut = true;

public:
    Document document;
    Playback playback;
    Selection selection;
    Meter meter;
    std::uint64_t scene_number = 0;  ///< Counts the scenes that were loaded
    bool has_picture = false;        ///< Of this scene
    std::optional<double> divider;   ///< The path tracer shows to the right of this share of the width
    std::optional<Question> question;
    std::string file_problem;  ///< Why the scene on screen is not the one on disk
    std::optional<std::filesystem::path> wanted_screenshot;
    bool wants_to_quit = false;
    std::vector<HeardSource> heard;
    std::vector<SoundSource> started_sounds;  ///< For the speakers to take
};

}  // namespace dapple::viewer
