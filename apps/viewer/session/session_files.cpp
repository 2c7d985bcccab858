#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "cli/shot.h"
#include "session/files.h"
#include "session/nodes.h"
#include "session/session.h"

namespace dapple::viewer {
namespace {

namespace fs = std::filesystem;

/// Those that a file which extends the base must give, in order to be rendered with these.
std::vector<std::pair<std::string, std::string>> settings_to_save(const Settings& settings, const Scene& scene,
                                                                  const SceneEdits& edits) {
    Settings of_base;
    for (const auto& [key, value] : std::span(scene.settings).first(scene.settings.size() - edits.settings.size())) {
        of_base.set(key, value);
    }
    std::vector<std::pair<std::string, std::string>> changes;
    for (const SettingInfo& info : all_settings()) {
        if (settings.get(info.key) != of_base.get(info.key)) {
            changes.emplace_back(info.key, settings.get(info.key));
        }
    }
    return changes;
}

/// The user has never seen this text, so its name and line numbers are left out of any complaint.
EditableScene read_unsaved_edits(const std::string& text, const fs::path& name) {
    try {
        return read_edits(text, name);
    } catch (const Error& error) {
        const std::string cause = std::string(error.what()).substr(name.string().size() + std::strlen(": "));
        throw Error(cause.starts_with("line ")
                        ? fmt::format("an unsaved edit no longer fits{}. Revert drops the edits.",
                                      cause.substr(cause.find(':')))
                        : cause);
    }
}

}  // namespace

EditableScene load_with_options(const cli::ShotOptions& options) {
    EditableScene loaded = load_editable_scene(options.scene.file, options.scene.load);
    const cli::EnvironmentOptions& environment = options.environment;
    cli::change_environment(loaded.scene.environment, environment);
    loaded.edits.environment_changed |= environment.source || environment.rotation || environment.intensity;
    if (const fs::path* map = environment.source ? std::get_if<fs::path>(&*environment.source) : nullptr) {
        loaded.edits.environment_map = *map;
        loaded.sources.push_back(*map);
    }
    return loaded;
}

bool Session::is_file_of_edits() const {
    return file() != document.edits().base;
}

void Session::take_in_scene(std::vector<fs::path> sources) {
    sources.push_back(file());
    watcher.watch(sources);
    playback.duration = duration(scene());
    messages.attempt([&] { playback.duration = duration_with_sound(scene()); });
    animated = animates_more_than_cameras(scene()) || has_sound(scene());
    lamps.clear();
    for (Index node = 0; node < std::ssize(scene().nodes); ++node) {
        if (scene().nodes[node].light != none) {
            lamps.push_back(node);
        }
    }
    ++scene_number;
    has_picture = false;
    file_problem.clear();
    known_text = is_file_of_edits() ? text_in(file()) : "";
}

std::vector<Index> Session::cameras_of_base() const {
    std::vector<Index> cameras = camera_nodes(scene());
    std::erase(cameras, document.edits().view_node);
    return cameras;
}

void Session::adopt(EditableScene loaded, const Loading& request) {
    cli::ShotOptions wanted = request.options;
    wanted.settings = options.settings;
    const Settings settings = cli::resolve_settings(wanted.settings, loaded.scene);
    const std::vector<Index> cameras = cameras_of_base();
    const auto camera = std::ranges::find(cameras, camera_node) - cameras.begin();
    try {
        document = Document(renderer, {std::move(loaded.scene), std::move(loaded.edits)}, settings);
    } catch (...) {
        document.put_back(chosen);
        throw;
    }
    options = std::move(wanted);
    chosen = settings;
    take_in_scene(std::move(loaded.sources));
    selection = {};
    if (request.keeps_edits) {
        document.mark_unsaved();
    }
    if (!request.is_reload) {
        start_afresh();
        return;
    }
    const std::vector<Index> now = cameras_of_base();
    if (camera < std::ssize(cameras)) {
        camera_node = camera < std::ssize(now) ? now[camera] : none;
    } else if (camera_node != none) {
        camera_node = document.edits().view_node;
    }
    following &= camera_node != none;
}

void Session::load(cli::ShotOptions wanted, bool is_reload) {
    abandoned.push_back(std::move(loading.scene));
    watcher.accept_all();
    loading = {.scene = std::async(std::launch::async, load_with_options, wanted),
               .options = std::move(wanted),
               .is_reload = is_reload,
               .revision = document.revision()};
}

void Session::reload_keeping_edits() {
    if (!document.has_unsaved_edits()) {
        load(options, true);
    } else if (is_file_of_edits() && text_in(file()) != known_text) {
        file_problem = fmt::format(
            "{} has changed on disk, and there are unsaved edits here. Revert to take the file, or save to keep these.",
            file().string());
        messages.say(Tone::warning, file_problem);
    } else {
        const fs::path name = file().parent_path() / "unsaved";
        abandoned.push_back(std::move(loading.scene));
        loading = {.scene = std::async(std::launch::async, read_unsaved_edits,
                                       edits_as_text(scene(), document.edits_to_save(), name), name),
                   .options = options,
                   .is_reload = true,
                   .keeps_edits = true,
                   .revision = document.revision()};
    }
}

void Session::finish_loading() {
    if (is_loading()) {
        Loading request = std::exchange(loading, {});
        try {
            EditableScene loaded = request.scene.get();
            if (request.revision != document.revision()) {  // It was edited in the meantime
                if (request.is_reload) {
                    reload_keeping_edits();
                    return;
                }
                rescue_edits();
            }
            if (request.keeps_edits && !is_file_of_edits()) {
                loaded.edits.base = file();
            }
            adopt(std::move(loaded), request);
            messages.say(Tone::note, fmt::format("{} {}", request.is_reload ? "Reloaded" : "Opened", file().string()));
        } catch (const std::exception& error) {
            messages.say(Tone::error, error.what());
            if (request.is_reload) {
                file_problem = error.what();
            }
        }
    }
}

void Session::check_files() {
    const auto is_ready = [](const std::future<EditableScene>& scene) {
        return !scene.valid() || scene.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    std::erase_if(abandoned, is_ready);
    if (!is_loading() && watcher.poll()) {
        messages.attempt([&] { reload_keeping_edits(); });
    } else if (is_ready(loading.scene)) {
        finish_loading();
    }
}

void Session::after_settling_edits(std::string_view action, const std::function<void()>& then) {
    if (!document.has_unsaved_edits()) {
        then();
        return;
    }
    const fs::path target = default_save_file();
    question = Question{fmt::format("Save the edits to {} before {}?", target.string(), action),
                        {{"Save", [this, target, then] { save(target, then); }}, {"Discard", then}}};
}

void Session::open(const fs::path& path) {
    if (ends_in(path, {".hdr", ".exr", ".pfm"})) {
        const auto environment =
            std::make_shared<Environment>(Environment{.type = EnvironmentType::map, .map = read_radiance_image(path)});
        document.end_gesture();
        document.apply(EnvironmentChange{environment, path});
        document.end_gesture();
        messages.say(Tone::note, fmt::format("The environment is {}", path.string()));
        return;
    }
    after_settling_edits("opening another scene", [this, path] {
        // A map or sky from the command line is a studio for any model; the other options were for one scene.
        load({.scene = {.file = path},
              .environment = options.environment.source ? options.environment : cli::EnvironmentOptions(),
              .background = options.background,
              .size = options.size},
             false);
    });
}

void Session::revert() {
    if (document.has_unsaved_edits()) {
        question = Question{fmt::format("Load {} again, and lose the unsaved edits?", file().string()),
                            {{"Revert", [this] { load(options, true); }}}};
    } else {
        load(options, true);
    }
}

fs::path Session::default_save_file() const {
    return is_file_of_edits() ? file() : free_name(fs::path(file()).replace_extension(".edited"), ".toml");
}

std::optional<SavedView> Session::view_to_save() const {
    const SceneEdits& edits = document.edits();
    const bool is_saved_view = camera_node != none && camera_node == edits.view_node;
    SavedView view = is_saved_view ? *edits.view : SavedView{.camera_node = camera_node};
    if (!following || lens != Lens()) {
        view.own = viewpoint();
    }
    return view;
}

void Session::write_edits(const fs::path& path) {
    SceneEdits edits = document.edits_to_save();
    edits.settings = settings_to_save(chosen, scene(), edits);
    edits.view = view_to_save();
    const std::string text = edits_as_text(scene(), edits, path);
    // Writing by renaming would put a new file in the place of a link.
    write_text(fs::weakly_canonical(path), text);

    if (is_file_of_edits()) {
        watcher.forget(file());
    }
    known_text = text;
    options.scene.file = path;
    options.environment = {};
    watcher.accept(path);
    document.mark_saved();
    file_problem.clear();
    messages.say(Tone::note, fmt::format("Saved {}", path.string()));
}

void Session::save(const fs::path& path, const std::function<void()>& then) {
    if (!ends_in(path, {".toml"})) {
        throw Error(fmt::format("cannot save to {}: the name of a scene file ends in .toml", path.string()));
    }
    if (is_same_file(path, document.edits().base)) {
        throw Error(fmt::format("cannot save to {}: the edits build on that file; choose another name", path.string()));
    }
    const auto write = [this, path, then] {
        write_edits(path);
        if (then) {
            then();
        }
    };
    const bool is_own = is_same_file(path, file());
    if (is_taken(path) && !(is_own && text_in(path) == known_text)) {
        question = Question{fmt::format("{} {}. Replace it?", path.string(), is_own ? "has changed on disk" : "exists"),
                            {{"Replace", write}}};
    } else if (is_taken(path) && known_text.contains('#')) {
        question =
            Question{fmt::format("Saving drops any comments in {}. Replace it?", path.string()), {{"Replace", write}}};
    } else {
        write();
    }
}

void Session::rescue_edits() {
    if (!document.has_unsaved_edits()) {
        return;
    }
    const fs::path name = fs::path(document.edits().base).replace_extension(".unsaved");
    if (!messages.attempt([&] { write_edits(free_name(name, ".toml")); })) {
        messages.attempt([&] { write_edits(free_name(fs::temp_directory_path() / name.filename(), ".toml")); });
    }
}

void Session::ask_for_screenshot(const fs::path& path) {
    if (path.empty()) {
        wanted_screenshot = free_name(file().stem(), ".png");
        return;
    }
    image_kind(path);
    if (is_taken(path)) {
        question = Question{fmt::format("{} exists. Replace it?", path.string()),
                            {{"Replace", [this, path] { wanted_screenshot = path; }}}};
    } else {
        wanted_screenshot = path;
    }
}

void Session::ask_to_quit() {
    after_settling_edits("quitting", [this] { wants_to_quit = true; });
}

void Session::answer(std::optional<std::size_t> choice) {
    const Question asked = *std::exchange(question, std::nullopt);
    if (choice) {
        messages.attempt(asked.answers.at(*choice).action);
    }
}

}  // namespace dapple::viewer
