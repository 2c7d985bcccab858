// The course of a frame: the scene is brought up to date, and then as much is drawn as the pipelines allow.
#include "render/renderer_state.h"

#include <algorithm>

#include "base/log.h"
#include "render/calibrated/calibrated.h"
#include "render/living/living.h"
#include "render/query/query.h"
#include "scene/context.h"
#include "scene/validate.h"
#include "scene/volumes.h"
#include "world/validate.h"

namespace dapple {
namespace {

constexpr std::uint32_t longest_side = 16384;

void validate_frame(const Frame& frame) {
    if (frame.size.area() == 0 || std::max(frame.size.width, frame.size.height) > longest_side) {
        fail("cannot render {}x{}: each side must be from 1 to {} pixels", frame.size.width, frame.size.height,
             longest_side);
    }
    validate_overlay(frame);
    validate_intrinsics(frame);
    const Camera& camera = frame.viewpoint.camera;
    concerning(fmt::format("the camera '{}'", camera.name), [&] { validate(camera); });
    const dmat4 placed = to_glm(frame.viewpoint.world_from_camera);
    if (!std::isfinite(frame.time + glm::length(placed[3])) || !std::isnormal(glm::determinant(dmat3(placed)))) {
        fail("the camera '{}' has no usable place, direction or time", camera.name);
    }
}

dvec3 camera_position(const Frame& frame) {
    return to_glm(frame.viewpoint.world_from_camera)[3];
}

/// The earlier frame, with as much of the later one as cannot call for other pipelines.
Frame carried_on(Frame earlier, const Frame& later) {
    earlier.size = later.size;
    earlier.viewpoint.world_from_camera = later.viewpoint.world_from_camera;
    earlier.time = later.time;
    earlier.interval = later.interval;
    earlier.cut = later.cut;
    earlier.overlay = later.overlay;
    return earlier;
}

/// The earlier settings at the later resolution, which was chosen for the later frame's size.
Settings carried_on(Settings earlier, const Settings& later) {
    earlier.scale = later.scale;
    earlier.automatic_scale = later.automatic_scale;
    earlier.least_scale = later.least_scale;
    earlier.target_milliseconds = later.target_milliseconds;
    return earlier;
}

void rehearse_work_between_frames(FrameGraph& graph, const Worlds& worlds, const Frame& frame) {
    pick_surface(graph, *worlds.detailed, frame, vec2(0));
    prepare_tracer_pipelines(graph);
}

}  // namespace

LiveScene& Renderer::State::scene() {
    if (!live) {
        fail("the renderer has no scene");
    }
    return *live;
}

const DeviceScene& Renderer::State::world() {
    if (!scene().worlds.detailed) {
        const dvec3 camera = drawing.last_seen ? camera_position(*drawing.last_seen) : live->likely_viewpoint();
        if (live->build_near(graph, camera, live->built_for)) {
            drawing.realtime.reset();
        }
    }
    return *live->worlds.detailed;
}

void Renderer::State::set_scene(std::shared_ptr<const Scene> source, Scene* editable, const Settings& settings) {
    if (!source) {
        fail("the scene is null");
    }
    validate(*source);
    land::validate_landscape(*source);
    settings.validate();
    require_tracer(device.info(), settings.tracer);
    if (live && live->worlds.detailed) {
        graph.wait();
    } else {
        graph.abandon();  // An earlier scene may have failed half way
    }
    drawing.last.reset();
    drawing.last_seen.reset();
    drawing.realtime.reset();
    drawing.convergence = {};
    live.emplace(std::move(source), editable);
    graph.set_strict(settings.strict);
    live->build_near(graph, live->likely_viewpoint(), settings);
    graph.submit();
}

void Renderer::State::attempt(const Frame& frame, const Settings& settings, const std::function<void()>& work) {
    scene();
    validate_frame(frame);
    settings.validate();
    require_tracer(device.info(), settings.tracer);
    try {
        work();
    } catch (...) {
        graph.abandon();
        drawing = {};
        live->drop_worlds();
        throw;
    }
}

Settings Renderer::State::settings_for(const Frame& frame, const Settings& requested) {
    const ScopeEnd timed = graph.time_task("animate");
    return settings_at(live->scene(), live->pose(frame.time), camera_position(frame), requested);
}

bool Renderer::State::can_do(const std::function<void()>& work) {
    return !in_background || graph.rehearse(work);
}

void Renderer::State::advance(const Frame& frame, const Settings& settings,
                              const std::function<void(const Worlds&)>& draw) {
    graph.set_strict(settings.strict);
    if (live->build_near(graph, camera_position(frame), settings)) {
        drawing.realtime.reset();
    }
    live->changes +=
        follow_living_world(graph, *live->worlds.detailed, frame.time, camera_position(frame), settings) ? 1 : 0;
    if (draw) {
        live->revise(graph, camera_position(frame), settings, std::bind_front(&State::can_do, this), draw);
    }
    live->update(graph, camera_position(frame), settings, !in_background);
}

void Renderer::State::rehearse_draw(const Worlds& worlds, const Frame& frame, Settings settings) {
    settings.reference_samples = 1;
    Drawing(drawing).draw(graph, worlds, frame, settings, true, {});
}

Drawn Renderer::State::draw(const Frame& frame, const Settings& requested, const Progress& progress) {
    graph.begin_frame();
    const Settings settings = settings_for(frame, requested);
    const auto rehearse_all = [&](const Worlds& these) {
        rehearse_draw(these, frame, settings);
        rehearse_work_between_frames(graph, these, frame);
    };
    advance(frame, settings, rehearse_all);
    frame_is_waiting = live->is_waiting();

    const Worlds& worlds = live->worlds;
    const auto draw_now = [&](const Frame& what, const Settings& how) {
        const bool changed = std::exchange(drawn_changes, live->changes) != live->changes;
        drawing.draw(graph, worlds, what, how, changed, progress);
        end_frame(drawing.frame.linear, false);
    };
    if (worlds.suit(settings) && can_do([&] { rehearse_all(worlds); })) {
        draw_now(frame, settings);
        return live->is_waiting() || live->is_streaming() ? Drawn::as_before : Drawn::as_asked;
    }
    if (drawing.last && worlds.suit(drawing.last->settings)) {
        const Drawing::Request earlier{carried_on(drawing.last->frame, frame),
                                       carried_on(drawing.last->settings, settings)};
        if (can_do([&] { rehearse_draw(worlds, earlier.frame, earlier.settings); })) {
            draw_now(earlier.frame, earlier.settings);
            return Drawn::as_before;
        }
    }
    graph.submit();
    return Drawn::nothing;
}

double Renderer::State::converge(const Frame& frame, const Settings& requested, double samples) {
    graph.begin_frame();
    const Settings settings = settings_for(frame, requested);
    const std::function<void(const Worlds&)> rehearse = [&](const Worlds& worlds) {
        constexpr double any_fraction = 0.5;  // The preview's passes include all the others
        Drawing(drawing).converge(graph, worlds, frame, settings, true, any_fraction);
        rehearse_work_between_frames(graph, worlds, frame);
    };
    // Worlds that the real-time frame cannot draw yet would stop it.
    advance(frame, settings, std::exchange(frame_is_waiting, false) ? nullptr : rehearse);
    if (!can_do([&] { rehearse(live->worlds); })) {
        graph.submit();
        return 0;
    }
    const bool changed = std::exchange(converged_changes, live->changes) != live->changes;
    const double reached = drawing.converge(graph, live->worlds, frame, settings, changed, samples);
    end_frame(drawing.reference.linear, true);
    return reached;
}

void Renderer::State::end_frame(const Picture& picture, bool converging) {
    const Worlds& worlds = live->worlds;
    const uvec2 grid = picture.geometry.guides ? picture.geometry.view.size : to_glm(picture.size);
    graph.end_frame({.converging = converging,
                     .world = worlds.detailed->tracer->statistics(),
                     .indirect_world = (worlds.coarse ? worlds.coarse->scene() : *worlds.detailed).tracer->statistics(),
                     .rendered = {grid.x, grid.y},
                     .scale = static_cast<float>(grid.y) / static_cast<float>(picture.size.height)});
}

}  // namespace dapple
