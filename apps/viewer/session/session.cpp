#include "session/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/shot.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

/// Flying covers the distance to the pivot in this time, until the user says otherwise.
constexpr double seconds_to_the_pivot = 4;

bool is_chosen_by_presets(std::string_view key) {
    return std::ranges::any_of(preset_names(),
                               [&](std::string_view name) { return preset(name).get(key) != Settings().get(key); });
}

}  // namespace

Session::Session(Renderer& device_renderer, Messages& log, cli::ShotOptions start, EditableScene loaded)
    : renderer(device_renderer),
      messages(log),
      options(std::move(start)),
      chosen(cli::resolve_settings(options.settings, loaded.scene)),
      document(renderer, {std::move(loaded.scene), std::move(loaded.edits)}, chosen) {
    take_in_scene(loaded.sources);
    start_afresh();
}

void Session::start_afresh() {
    turntable.reset();
    playback.time = options.time;
    playback.playing = has_time() && options.time == 0;
    const std::variant<Index, Viewpoint> camera = cli::choose_camera(scene(), options, options.time);
    if (const Index* node = std::get_if<Index>(&camera)) {
        follow(*node);
    } else {
        following = false;
        camera_node = none;
        navigator.place(std::get<Viewpoint>(camera));
    }

    const Turntable around = framing_turntable(scene(), options.time, options.size);
    const dvec3 target = to_glm(options.camera.look_at.value_or(around.center));
    navigator.set_pivot_distance(distance(navigator.position(), target));
    navigator.speed = distance(navigator.position(), navigator.pivot()) / seconds_to_the_pivot;
    pivot_is_known = !following;
    speed_is_known = !following;

    if (options.camera.turntable_seconds) {
        turntable = {viewpoint(), to_array(target), *options.camera.turntable_seconds};
        following = false;
    }
    lens = {options.camera.vertical_fov, options.camera.shift, options.camera.panorama};
    place_camera(viewpoint());
    cut = true;
}

void Session::place_camera(Viewpoint placed) {
    if (lens.vertical_fov) {
        placed.camera.projection = Projection::perspective;
        placed.camera.vertical_fov = *lens.vertical_fov;
    }
    placed.camera.shift = lens.shift.value_or(placed.camera.shift);
    placed.camera.projection = lens.panorama ? Projection::panorama : placed.camera.projection;
    navigator.place(placed);
}

bool Session::has_time() const {
    return playback.duration > 0 || moves_without_keys(scene(), chosen);
}

void Session::advance(double seconds) {
    if (playback.playing && has_time()) {
        playback.time += seconds * playback.speed;
        if (playback.duration > 0 && playback.time > playback.duration) {
            playback.time = std::fmod(playback.time, playback.duration);
            // Objects jump back with motion vectors to match, but a camera would drag its history across the jump.
            cut |= following && viewpoint_of(scene(), camera_node, 0).world_from_camera !=
                                    viewpoint_of(scene(), camera_node, playback.duration).world_from_camera;
        }
    }
    if (turntable) {
        turntable->start = viewpoint_of(*turntable, seconds);
        place_camera(turntable->start);
    }
    const std::pair moment(playback.time, document.revision());
    if (following && std::exchange(followed_at, moment) != moment) {
        place_camera(viewpoint_of(scene(), camera_node, playback.time));
    }
}

Frame Session::take_frame(Size size) {
    return {.size = size,
            .viewpoint = viewpoint(),
            .time = playback.time,
            .background = options.background,
            .cut = std::exchange(cut, false)};
}

void Session::follow(Index node) {
    lens = {};
    place_camera(viewpoint_of(scene(), node, playback.time));
    turntable.reset();
    camera_node = node;
    following = true;
    pivot_is_known = false;
    cut = true;
}

void Session::set_field_of_view(double radians) {
    lens.vertical_fov = radians;
    lens.panorama = false;
    place_camera(viewpoint());
}

Navigator& Session::steer() {
    turntable.reset();
    if (std::exchange(following, false) && !animated && !moves_without_keys(scene(), chosen)) {
        playback.playing = false;  // Nothing would move, yet the picture would never rest
    }
    if (!std::exchange(speed_is_known, true)) {
        find_pivot();
        navigator.speed = distance(navigator.position(), navigator.pivot()) / seconds_to_the_pivot;
    }
    return navigator;
}

Navigator& Session::steer_about_pivot() {
    find_pivot();
    return steer();
}

void Session::find_pivot() {
    if (!std::exchange(pivot_is_known, true)) {
        if (const std::optional<SurfaceHit> hit = pick({0.5, 0.5})) {
            navigator.set_pivot_distance(hit->distance);
        }
    }
}

std::optional<SurfaceHit> Session::pick(Float2 place) {
    return has_picture ? renderer.pick(place) : std::nullopt;
}

void Session::strike(const Double3& point) {
    constexpr float speed = 6;
    const vec3 away = normalize(to_glm(point) - navigator.position());
    if (!renderer.strike({.time = playback.time, .point = point, .velocity = to_array(away * speed)})) {
        messages.say(Tone::note, "Nothing there can break: a scene file lists what can under [destruction]");
        return;
    }
    playback.playing = true;
    playback.duration = playback.duration > 0 ? std::max(playback.duration, duration(scene())) : 0;
    constexpr float decibels = 10;
    started_sounds.push_back({.name = "break",
                              .clip = Synthesis{Timbre::crack},
                              .position = point,
                              .volume = decibels,
                              .radius = 0.5F,
                              .loops = false});
}

void Session::frame_selection(Size size) {
    WorldBounds box;
    if (selection.node != none) {
        const dmat4 world_from_node = to_glm(renderer.world_from_node(selection.node));
        box = transformed(world_from_node, selection.box);
        if (box.empty()) {
            steer_about_pivot().face(world_from_node[3]);
            return;
        }
        steer_about_pivot().frame(box.center(), distance(box.lower, box.upper) / 2);
    } else {
        lens = {};
        camera_node = none;
        steer_about_pivot().place(framing_viewpoint(scene(), playback.time, size));
        const dvec3 center = to_glm(framing_turntable(scene(), playback.time, size).center);
        navigator.set_pivot_distance(distance(navigator.position(), center));
    }
    navigator.speed = distance(navigator.position(), navigator.pivot()) / seconds_to_the_pivot;
}

void Session::select(Index node, Index material) {
    selection = {};
    if (node != none && node == document.edits().view_node) {
        follow(node);  // It is not in the base, so an edit to it could not be saved
    } else if (node != none) {
        std::vector<Index> materials = materials_of(scene(), node);
        if (material != none && !std::ranges::contains(materials, material)) {
            materials.push_back(material);  // Of a skinned mesh, whose joints were selected for it
        }
        material = material == none && !materials.empty() ? materials.front() : material;
        selection = {node, std::move(materials), material, box_of(scene(), node, renderer)};
    }
}

void Session::select(const SurfaceHit& hit) {
    if (hit.node != none) {
        select(movable_node(scene(), hit.node), hit.material);
    } else {
        select(site_at(scene(), hit.point, renderer));
    }
}

bool Session::can_run(const Settings& some) const {
    return some.tracer == TracerKind::automatic || std::ranges::contains(renderer.device().tracers, some.tracer);
}

void Session::set(std::string_view key, std::string_view value) {
    Settings changed = chosen;
    changed.set(key, value);
    if (!can_run(changed)) {
        throw Error(fmt::format("{} cannot run the tracer '{}'", renderer.device().name, changed.get("tracer")));
    }
    chosen = changed;
    std::erase_if(options.settings.changes, [&](const auto& change) { return change.first == key; });
    options.settings.changes.emplace_back(key, value);
}

void Session::restore_settings(const Settings& earlier) {
    for (const SettingInfo& info : all_settings()) {
        if (chosen.get(info.key) != earlier.get(info.key)) {
            set(info.key, earlier.get(info.key));
        }
    }
}

void Session::choose_preset(const std::string& name) {
    // A scene's settings would otherwise hold against it, and a saved scene has those of the preset it was saved with.
    const Settings wanted = preset(name);
    for (const SettingInfo& info : all_settings()) {
        if (is_chosen_by_presets(info.key)) {
            set(info.key, wanted.get(info.key));
        }
    }
    options.settings.preset = name;
}

Settings Session::default_settings() const {
    return cli::resolve_settings({.preset = preset_name()}, scene());
}

}  // namespace dapple::viewer
