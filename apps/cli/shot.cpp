#include "shot.h"

#include <fmt/ranges.h>

#include <cmath>
#include <cstdlib>

#include "dapple/error.h"
#include "dapple/view_file.h"
#include "progress.h"
#include "values.h"

namespace dapple::cli {
namespace {

Environment environment_from(const EnvironmentSource& source) {
    if (const auto* radiance = std::get_if<Float3>(&source)) {
        return {.type = EnvironmentType::constant, .radiance = *radiance};
    }
    if (const auto* file = std::get_if<std::filesystem::path>(&source)) {
        return {.type = EnvironmentType::map, .map = read_radiance_image(*file)};
    }
    return {.type = EnvironmentType::sky};
}

void turn(Environment& environment, double angle) {
    if (environment.type == EnvironmentType::sky) {
        const auto [x, y, z] = environment.toward_sun;
        environment.toward_sun = {x * std::cos(angle) + z * std::sin(angle), y,
                                  z * std::cos(angle) - x * std::sin(angle)};
    } else {
        environment.rotation += static_cast<float>(angle);
    }
}

Index find_camera(const Scene& scene, const std::string& wanted, const std::filesystem::path& file) {
    const std::vector<Index> nodes = camera_nodes(scene);
    std::vector<std::string> known;
    for (const Index index : nodes) {
        const Node& node = scene.nodes[index];
        if (node.name == wanted || scene.cameras[node.camera].name == wanted) {
            return index;
        }
        known.push_back(fmt::format("{} '{}'", known.size(), camera_name(scene, index)));
    }
    if (const auto position = as_index(wanted); position && *position < nodes.size()) {
        return nodes[*position];
    }
    throw Error(fmt::format("{}: there is no camera '{}'; it has {}", file.string(), wanted,
                            known.empty() ? "none" : fmt::to_string(fmt::join(known, ", "))));
}

}  // namespace

std::shared_ptr<Scene> load_shot_scene(const ShotOptions& options) {
    if (options.camera.look_from && options.camera.look_from == options.camera.look_at) {
        throw UsageError("--look-from and --look-at are the same point");
    }
    auto scene = std::make_shared<Scene>(load_scene(options.scene.file, options.scene.load));
    change_environment(scene->environment, options.environment);
    if (scene->undrawn_points + scene->undrawn_lines > 0) {
        say(Severity::warning, fmt::format("{}: {} points and {} lines are not drawn; only triangles are",
                                           options.scene.file.string(), scene->undrawn_points, scene->undrawn_lines));
    }
    return scene;
}

void change_environment(std::optional<Environment>& environment, const EnvironmentOptions& options) {
    if (options.source) {
        environment = environment_from(*options.source);
    }
    if (environment) {
        turn(*environment, options.rotation.value_or(0));
        environment->intensity *= options.intensity.value_or(1);
    } else if (options.rotation || options.intensity) {
        throw UsageError("the scene has no environment of its own to turn or scale; add --environment");
    }
}

std::variant<Index, Viewpoint> choose_camera(const Scene& scene, const ShotOptions& options, double time) {
    const CameraOptions& wanted = options.camera;
    if (wanted.look_from && wanted.look_at) {
        return look_at(*wanted.look_from, *wanted.look_at, Camera().vertical_fov);
    }
    if (wanted.camera) {
        return find_camera(scene, *wanted.camera, options.scene.file);
    }
    if (const std::vector<Index> nodes = camera_nodes(scene); !nodes.empty()) {
        return nodes.front();
    }
    return wanted.turntable_seconds ? framing_turntable(scene, time, options.size).start
                                    : framing_viewpoint(scene, time, options.size);
}

Renderer open_device(DeviceOptions options) {
    const char* validation = std::getenv("DAPPLE_VALIDATION");
    options.validation = validation != nullptr && std::string_view(validation) == "1";
    Renderer renderer(options);
    if (options.device == "auto") {
        const DeviceInfo& device = renderer.device();
        say(Severity::note, fmt::format("Device: {}{}", device.name,
                                        device.type == DeviceType::cpu ? ", the CPU: no usable GPU was found" : ""));
    }
    return renderer;
}

Settings resolve_settings(const SettingOptions& options, const Scene& scene) {
    Settings settings = preset(options.preset);
    for (const auto* changes : {&scene.settings, &options.changes}) {
        for (const auto& [key, value] : *changes) {
            settings.set(key, value);
        }
    }
    return settings;
}

const std::string& camera_name(const Scene& scene, Index camera_node) {
    const Node& node = scene.nodes[camera_node];
    return node.name.empty() ? scene.cameras[node.camera].name : node.name;
}

Shot::Shot(ShotOptions shot_options, std::shared_ptr<Scene> loaded)
    : options(std::move(shot_options)),
      scene(std::move(loaded)),
      chosen_settings(resolve_settings(options.settings, *scene)),
      camera(choose_camera(*scene, options, start_time())) {
    if (options.camera.opencv) {
        const CalibratedCamera calibrated = read_opencv_camera(*options.camera.opencv);
        intrinsics = calibrated.intrinsics;
        options.size = options.has_own_size ? options.size : intrinsics->size;
        if (calibrated.viewpoint && !options.camera.camera && !options.camera.look_from) {
            camera = *calibrated.viewpoint;
        }
    }
    if (options.camera.turntable_seconds) {
        turntable_center =
            options.camera.look_at.value_or(framing_turntable(*scene, start_time(), options.size).center);
    }
}

Renderer& Shot::renderer() {
    if (!device_renderer) {
        device_renderer = open_device(options.device);
        device_renderer->set_scene(scene, chosen_settings);
    }
    return *device_renderer;
}

int Shot::settling_frames() const {
    return chosen_settings.mode == Mode::reference ? 1 : options.settle;
}

double Shot::start_time() const {
    return options.frames ? time_of(options.frames->first) : options.time;
}

double Shot::time_of(std::int64_t frame_number) const {
    return static_cast<double>(frame_number) / options.frames_per_second;
}

Viewpoint Shot::viewpoint_at(double time) const {
    const Index* node = std::get_if<Index>(&camera);
    Viewpoint viewpoint = node != nullptr ? viewpoint_of(*scene, *node, time) : std::get<Viewpoint>(camera);
    if (options.camera.vertical_fov) {
        viewpoint.camera.projection = Projection::perspective;
        viewpoint.camera.vertical_fov = *options.camera.vertical_fov;
    }
    if (options.camera.panorama) {
        viewpoint.camera.projection = Projection::panorama;
    }
    viewpoint.camera.shift = options.camera.shift.value_or(viewpoint.camera.shift);
    const std::optional<double>& seconds = options.camera.turntable_seconds;
    return seconds ? viewpoint_of(Turntable{viewpoint, turntable_center, *seconds}, time) : viewpoint;
}

Frame Shot::frame_at(double time) const {
    return {.size = options.size,
            .viewpoint = viewpoint_at(time),
            .time = time,
            .background = options.background,
            .interval = 1 / options.frames_per_second,
            .camera_path = [this](double moment) { return viewpoint_at(moment); },
            .intrinsics = intrinsics};
}

void Shot::settle(Frame frame, const Settings& settings, const Progress& frames_done) {
    for (int done = 0; done < (frame.standalone ? 1 : settling_frames()); ++done) {
        frame.cut = done == 0;
        renderer().render(frame, settings, [&](double share) { frames_done(done + share); });
        frames_done(done + 1);
    }
}

}  // namespace dapple::cli
