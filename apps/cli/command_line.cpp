// The only file that includes CLI11, which is slow to compile.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "options.h"
#include "values.h"

namespace dapple::cli {
namespace {

constexpr std::int64_t most_repeated_frames = 1'000'000;
constexpr double latest_time = 1e9;

using Take = std::function<void(const std::string&)>;

/// Each value is taken as soon as it is met, so that a later option overrides an earlier one.
CLI::Option* add(CLI::App& app, const std::string& name, const std::string& form, const std::string& help, Take take) {
    const auto named = [name, take = std::move(take)](const std::string& text) {
        try {
            take(text);
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}: {}", name, error.what()));
        }
    };
    return app.add_option_function<std::string>(name, named, help)->type_name(form)->trigger_on_parse();
}

template <typename Target>
Take into(Target& target) {
    return [&target](const std::string& text) { target = text; };
}

template <typename Target, typename Parse, typename... Limits>
Take into(Target& target, Parse parse, Limits... limits) {
    return [&target, parse, limits...](const std::string& text) { target = parse(text, limits...); };
}

int parse_frame_count(std::string_view text) {
    return static_cast<int>(parse_whole_number(text, 1, most_repeated_frames));
}

void add_scene_options(CLI::App& app, SceneOptions& scene) {
    app.add_option("SCENE", scene.file, "A model (.gltf, .glb, .obj and others) or a .toml scene file")
        ->type_name("")
        ->required();
    app.option_defaults()->group("Scene");
    add(app, "--scene", "NAME|INDEX", "One of a glTF file's scenes", into(scene.load.scene));
    add(app, "--animation", "NAME|INDEX", "The animation to play. Default: the first", into(scene.load.animation));
    add(app, "--variant", "NAME|INDEX", "A material variant", into(scene.load.variant));
}

void add_environment_options(CLI::App& app, ShotOptions& shot) {
    EnvironmentOptions& environment = shot.environment;
    add(app, "--environment", "FILE|R,G,B|sky", "An .hdr or .exr map, a constant radiance, or the sun and sky",
        into(environment.source, parse_environment));
    add(app, "--environment-rotation", "DEG", "Turns the map or the sky counter-clockwise, seen from above",
        into(environment.rotation, parse_angle, -360, 360));
    add(app, "--environment-intensity", "FACTOR", "Multiplies the environment's light",
        into(environment.intensity,
             [](std::string_view text) { return static_cast<float>(parse_number(text, 0, 1e9)); }));
    add(app, "--background", "R,G,B|transparent", "What camera rays see in place of the environment",
        into(shot.background, parse_background));
}

void add_camera_options(CLI::App& app, ShotOptions& shot) {
    CameraOptions& camera = shot.camera;
    app.option_defaults()->group("Camera");
    add(app, "--size", "WxH", fmt::format("Output pixels. Default: {}x{}", shot.size.width, shot.size.height),
        [&shot](const std::string& text) {
            shot.size = parse_size(text);
            shot.has_own_size = true;
        });
    CLI::Option* chosen = add(app, "--camera", "NAME|INDEX", "Default: the first, else a view that frames the scene",
                              into(camera.camera));
    CLI::Option* from =
        add(app, "--look-from", "X,Y,Z", "Where a camera of your own stands", into(camera.look_from, parse_point));
    CLI::Option* at = add(app, "--look-at", "X,Y,Z", "What it faces", into(camera.look_at, parse_point));
    from->needs(at)->excludes(chosen);
    at->needs(from);
    CLI::Option* fov =
        add(app, "--fov", "DEG", "Vertical field of view", into(camera.vertical_fov, parse_angle, 0.001, 179));
    CLI::Option* shift =
        add(app, "--shift", "X,Y", "Lens shift, right and up, in picture heights", into(camera.shift, parse_shift));
    app.add_flag("--panorama", camera.panorama, "All directions, as an equirectangular picture")->excludes(fov, shift);
    add(app, "--turntable", "SECONDS", "Circle --look-at, or the scene's middle, once in this time",
        into(camera.turntable_seconds, parse_number, 0.001, latest_time));

    // Each sets a number, and the setting that makes it count.
    const auto enabling = [&shot](const std::string& key, const std::string& enabler) {
        return [&changes = shot.settings.changes, key, enabler](const std::string& text) {
            changes.push_back(parse_setting(enabler));
            changes.push_back(parse_setting(key + "=" + text));
        };
    };
    add(app, "--f-stop", "N", "Depth of field, through a lens at this f-stop",
        enabling("camera.f_stop", "camera.depth_of_field=1"));
    add(app, "--ev", "EV", "A fixed exposure, in place of metering",
        enabling("camera.ev", "camera.auto_exposure=false"));
}

/// Returns the option that asks for a sequence.
CLI::Option* add_time_options(CLI::App& app, ShotOptions& shot) {
    app.option_defaults()->group("Time");
    CLI::Option* time = add(app, "--time", "SECONDS", "A still at this moment. Default: 0",
                            into(shot.time, parse_number, 0, latest_time));
    CLI::Option* frames = add(app, "--frames", "A:B", "Frames A to B inclusive", into(shot.frames, parse_frames));
    frames->excludes(time);
    add(app, "--fps", "N", fmt::format("Frame n is at n / N seconds. Default: {}", shot.frames_per_second),
        into(shot.frames_per_second, parse_number, 0.001, 100'000));
    add(app, "--settle", "N", fmt::format("Real-time frames up to the first picture. Default: {}", shot.settle),
        into(shot.settle, parse_frame_count));
    return frames;
}

void add_setting_options(CLI::App& app, SettingOptions& settings) {
    app.option_defaults()->group("Settings");
    const std::string presets = fmt::to_string(fmt::join(preset_names(), ", "));
    add(app, "--preset", "NAME", fmt::format("{}. Default: {}", presets, settings.preset),
        [&settings, presets](const std::string& name) {
            if (!std::ranges::contains(preset_names(), name)) {
                throw UsageError(fmt::format("expected one of {}, not '{}'", presets, name));
            }
            settings.preset = name;
        });
    add(app, "--set", "KEY=VALUE", "Any setting that 'dapple settings' lists. Repeatable",
        [&settings](const std::string& text) { settings.changes.push_back(parse_setting(text)); });
}

/// An option that is short for --set KEY=VALUE.
void add_shorthand(CLI::App& app, SettingOptions& settings, const std::string& name, const std::string& key) {
    const SettingInfo& info = *std::ranges::find(all_settings(), key, &SettingInfo::key);
    add(app, name, info.choices.empty() ? "N" : fmt::to_string(fmt::join(info.choices, "|")),
        fmt::format("{}. Default: {}", info.help, Settings().get(key)),
        [&settings, key](const std::string& text) { settings.changes.push_back(parse_setting(key + "=" + text)); });
}

void add_renderer_options(CLI::App& app, ShotOptions& shot) {
    add_setting_options(app, shot.settings);
    for (const std::string key : {"mode", "seed", "tracer", "view"}) {
        add_shorthand(app, shot.settings, "--" + key, key);
    }
    add(app, "--scale", "S|auto", "Render at S times the output's size per axis, and upscale. Default: 1",
        [&changes = shot.settings.changes](const std::string& text) {
            changes.emplace_back("resolution.auto", text == "auto" ? "true" : "false");
            if (text != "auto") {
                changes.push_back(parse_setting("scale=" + text));
            }
        });
    add_shorthand(app, shot.settings, "--samples", "reference.samples");
    add(app, "--device", "auto|gpu|cpu|INDEX", "'dapple devices' lists them. Default: auto, which prefers a GPU",
        into(shot.device.device, parse_device));
}

/// Returns the option that asks for a sequence.
CLI::Option* add_shot_options(CLI::App& app, ShotOptions& shot) {
    add_scene_options(app, shot.scene);
    add_environment_options(app, shot);
    add_camera_options(app, shot);
    CLI::Option* frames = add_time_options(app, shot);
    add_renderer_options(app, shot);
    return frames;
}

void add_options(CLI::App& app, ViewCommand& view) {
    add_scene_options(app, view.shot.scene);
    add_environment_options(app, view.shot);
    add_camera_options(app, view.shot);
    add(app, "--time", "SECONDS", "Start at this moment. Default: 0",
        into(view.shot.time, parse_number, 0, latest_time));
    add_renderer_options(app, view.shot);
}

void add_data_options(CLI::App& app, RenderCommand& render) {
    OutputOptions& outputs = render.outputs;
    app.option_defaults()->group("Data");
    add(app, "--outputs", "NAME,...", "Beside the colour: depth, normal, albedo, motion, ids",
        [&outputs](const std::string& text) { parse_outputs(text, outputs); });
    add(app, "--class", "NAME=PATTERN", "Nodes whose names match belong to this class. Repeatable",
        [&outputs](const std::string& text) {
            outputs.classes.push_back(parse_class(text));
            outputs.ids = true;
        });
    add(app, "--shadow-catcher", "PATTERN", "Nodes whose names match show only their shadows, as alpha. Repeatable",
        [&outputs](const std::string& text) { outputs.shadow_catchers.push_back(text); });
    add(app, "--opencv", "FILE", "A calibrated camera, in JSON", into(render.shot.camera.opencv))
        ->excludes("--fov", "--shift", "--panorama");
    add(app, "--views", "FILE", "Unrelated views, in JSON. --frames chooses among them", into(render.views));
    app.add_flag("--standalone", render.standalone, "Light each picture as one of --views, with no history");
    app.add_flag("--denoise", render.denoise, "Finish --mode reference with Open Image Denoise");
}

void add_farm_options(CLI::App& app, RenderCommand& render) {
    app.option_defaults()->group("Long jobs");
    app.add_flag("--skip-existing", render.skip_existing,
                 "Keep what this option has made with the same scene and settings");
    add(app, "--lead-in", "N",
        "Play N frames before the first, so that chunks join. Default: enough, with --skip-existing",
        into(render.lead_in, [](std::string_view text) {
            return static_cast<int>(parse_whole_number(text, 0, most_repeated_frames));
        }));
    app.add_flag("--list-missing", render.list_missing,
                 "Print the numbers that --skip-existing would render, and stop");
    app.add_flag("--list-finished", render.list_finished, "Print each picture's number when its files are complete");
}

void add_options(CLI::App& app, RenderCommand& render) {
    app.add_option(
           "-o,--output", render.output,
           ".png or .jpg for display, .exr or .pfm for radiance, .mp4 for video. A run of # becomes the frame number")
        ->type_name("FILE")
        ->required();
    add_shot_options(app, render.shot);
    add_data_options(app, render);
    add_farm_options(app, render);
}

void add_options(CLI::App& app, BenchCommand& bench) {
    add(app, "-o,--output", "FOLDER", "Write report.html, frames.csv, summary.json and trace.json here",
        into(bench.folder));
    add(app, "--baseline", "FOLDER", "An earlier run to compare this one with", into(bench.baseline));
    CLI::Option* count = add(app, "--count", "N", "Time N frames of a still, in place of a moving camera",
                             into(bench.count, parse_frame_count));
    app.add_flag("--skip-tracers", bench.skip_tracers, "Do not measure each tracer's rays per second");
    count->excludes(add_shot_options(app, bench.shot));
}

void add_options(CLI::App& app, ListenCommand& listen) {
    app.add_option("-o,--output", listen.output, ".wav, .flac or .ogg")->type_name("FILE")->required();
    CLI::Option* seconds = add(app, "--seconds", "N", "How long to listen, from --time on. Default: to the scene's end",
                               into(listen.seconds, parse_number, 0.001, 3600));
    add_shorthand(app, listen.shot.settings, "--layout", "sound.layout");
    add(app, "--sample-rate", "HZ", fmt::format("Default: {}", listen.sample_rate),
        into(listen.sample_rate,
             [](std::string_view text) { return static_cast<int>(parse_whole_number(text, 22050, 192000)); }));
    CLI::Option* impulse = app.add_flag("--impulse-response", listen.impulse_response,
                                        "Write the response to a click, and print the reverberation time");
    CLI::Option* source = add(app, "--source", "NAME|INDEX", "Where the click is. Default: at the scene's first source",
                              into(listen.source));
    add(app, "--source-at", "X,Y,Z", "A place of your own for the click", into(listen.source_at, parse_point))
        ->needs(impulse)
        ->excludes(source->needs(impulse));
    add_shot_options(app, listen.shot)->excludes(seconds->excludes(impulse), impulse);
}

void add_options(CLI::App& app, CompareCommand& compare) {
    app.add_option("A", compare.image,
                   "The picture to judge: .png, .jpg, .exr, .pfm or .hdr. Or the folder of a bench run")
        ->type_name("")
        ->required();
    app.add_option("B", compare.reference, "The picture that it should match, or the baseline run")
        ->type_name("")
        ->required();
    add(app, "-o,--output", "FILE", "Write FLIP's error map as .png or .jpg, or the comparison of runs as .html",
        into(compare.error_map));
    app.add_flag("--covered", compare.options.covered_only, "Measure only where B's alpha is above zero");
    add(app, "--pixels-per-degree", "N", "How FLIP's viewer sees the pictures. Default: 67",
        into(compare.options.pixels_per_degree, parse_number, 10, 300));
    app.add_flag("--json", compare.json, "Print one JSON object");
}

void add_options(CLI::App& app, InfoCommand& info) {
    add_scene_options(app, info.scene);
}

void add_options(CLI::App& app, PrepareCommand& prepare) {
    add_scene_options(app, prepare.scene);
}

void add_options(CLI::App& /*app*/, DevicesCommand& /*devices*/) {}

void add_options(CLI::App& app, SettingsCommand& settings) {
    app.add_flag("--markdown", settings.markdown, "Print the reference page, docs/settings.md");
    add_setting_options(app, settings.settings);
}

template <typename Subcommand>
void add_subcommand(CLI::App& app, Command& chosen, const std::string& name, const std::string& help) {
    const auto command = std::make_shared<Subcommand>();
    CLI::App& subcommand = *app.add_subcommand(name, help);
    add_options(subcommand, *command);
    subcommand.callback([command, &chosen] { chosen = *command; });
}

}  // namespace

Command parse_command_line(int argument_count, const char* const* arguments) {
    CLI::App app("Dapple, a real-time hybrid ray-tracing renderer.", "dapple");
    app.set_version_flag("--version", "dapple " DAPPLE_VERSION);
    app.require_subcommand(0, 1);

    Command chosen;
    add_subcommand<RenderCommand>(app, chosen, "render", "Render a still or a sequence");
    add_subcommand<ViewCommand>(app, chosen, "view", "Explore and edit a scene in a window");
    add_subcommand<BenchCommand>(app, chosen, "bench", "Play a camera path and report what each frame costs");
    add_subcommand<ListenCommand>(app, chosen, "listen", "Write the sound that the camera hears, or a room's response");
    add_subcommand<CompareCommand>(app, chosen, "compare", "Measure how far one picture is from another");
    add_subcommand<InfoCommand>(app, chosen, "info", "Say what a scene holds");
    add_subcommand<PrepareCommand>(app, chosen, "prepare", "Save faster ray-tracing trees beside a scene");
    add_subcommand<DevicesCommand>(app, chosen, "devices", "List the devices that can render");
    add_subcommand<SettingsCommand>(app, chosen, "settings", "List the settings");
    try {
        app.parse(argument_count, arguments);
    } catch (const CLI::CallForHelp&) {
        return PrintCommand{app.help()};
    } catch (const CLI::CallForVersion& version) {
        return PrintCommand{fmt::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}\nAdd --help to see what is expected.", error.what()));
    }
    if (app.get_subcommands().empty()) {
        throw UsageError("no subcommand was given\n" + app.help());
    }
    if (auto* view = std::get_if<ViewCommand>(&chosen)) {
        view->arguments.assign(arguments + 1, arguments + argument_count);
    }
    return chosen;
}

}  // namespace dapple::cli
