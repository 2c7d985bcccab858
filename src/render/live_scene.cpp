#include "render/live_scene.h"

#include <algorithm>

#include "render/landscape/streamer.h"

namespace dapple {
namespace {

/// Floats resolve a quarter of a millimetre this many metres from the origin.
constexpr double farthest_from_origin = 4096;

}  // namespace

LiveScene::LiveScene(std::shared_ptr<const Scene> source, Scene* editable)
    : shared_scene(std::move(source)),
      editable_scene(editable),
      moving(moving_nodes(scene())),
      poser(scene(), 0),
      bounds(posed_bounds(scene(), poser.pose())) {}

const Environment& LiveScene::environment() const {
    const std::optional<Environment>& own = scene().environment;
    return own ? *own : fallback_environment;
}

const Pose& LiveScene::pose(double time) {
    return poser.at(time);
}

dvec3 LiveScene::likely_viewpoint() const {
    if (const std::vector<Index> cameras = camera_nodes(scene()); !cameras.empty()) {
        return poser.pose().world_from_node[cameras.front()][3];
    }
    return bounds.empty() ? dvec3(0) : bounds.center();
}

/// The point of the scene's bounds that is nearest to the camera.
dvec3 LiveScene::nearest_point(const dvec3& camera) const {
    return bounds.empty() ? camera : glm::clamp(camera, bounds.lower, bounds.upper);
}

/// Coordinates stay as authored unless they are large beside the scene itself, or beside a float's precision.
bool LiveScene::is_good_origin(const dvec3& origin, const dvec3& camera) const {
    const double size = bounds.empty() ? 1 : glm::length(bounds.extent());
    return glm::distance(origin, nearest_point(camera)) <=
           std::min(2 * size, std::max(farthest_from_origin, size / 16));
}

bool LiveScene::build_near(FrameGraph& graph, const dvec3& camera, const Settings& settings) {
    const std::uint64_t pose_changes = poser.pose().changes.end().position;
    if (std::exchange(bounded_changes, pose_changes) != pose_changes &&
        glm::distance(camera, nearest_point(camera)) > farthest_from_origin) {
        bounds.grow(posed_bounds(scene(), poser.pose()));  // The camera may be following something that travels
    }
    // As a float, so that subtracting it from nearby vertices is exact.
    const dvec3 nearest = vec3(nearest_point(camera));
    const bool has_terrain = scene().landscape && scene().landscape->terrain;
    if (has_terrain != (streamer != nullptr) || (streamer && !streamer->catalogue()->suits(scene(), settings))) {
        const ScopeEnd timed = graph.time_task("build the world");
        streamer = has_terrain ? std::make_shared<Streamer>(scene(), settings) : nullptr;
        bounds = posed_bounds(scene(), poser.pose());
        restructure();
    }
    if (worlds.detailed) {
        const dvec3& present = worlds.detailed->geometry.origin;
        if (present == nearest || is_good_origin(present, camera)) {
            return false;
        }
    }
    const std::unique_ptr<DeviceScene> earlier = std::move(outgrown);
    const DeviceScene::Shared shared{.sky = revision.environment ? nullptr : earlier.get(), .textures = earlier.get()};
    const bool keeps_origin = earlier && is_good_origin(earlier->geometry.origin, camera);
    const dvec3 origin = keeps_origin                       ? earlier->geometry.origin
                         : is_good_origin(dvec3(0), camera) ? dvec3(0)
                                                            : nearest;
    drop_worlds();
    const ScopeEnd timed = graph.time_task("build the world");
    worlds.detailed = std::make_unique<DeviceScene>(graph, scene(), pose(), origin, settings, shared, moving,
                                                    streamer ? streamer->catalogue()->stock : nullptr);
    fallback_environment = worlds.detailed->lights.fallback;
    built_for = settings;
    ++changes;
    return !keeps_origin;
}

void LiveScene::revise(FrameGraph& graph, const dvec3& camera, const Settings& settings, const Rehearse& rehearse,
                       const std::function<void(const Worlds&)>& draw) {
    const bool is_edited = revision != Revision();
    if (!is_edited && !is_waiting() && worlds.suit(settings)) {
        return;
    }
    const ScopeEnd timed = graph.time_task("apply edits");
    if (is_edited || !is_waiting() || !next.detailed->suits(settings) ||
        (next.coarse && !next.coarse->suits(settings))) {
        auto detailed =
            std::make_unique<DeviceScene>(graph, is_waiting() ? *next.detailed : *worlds.detailed, revision, settings);
        next.coarse.reset();
        next.detailed = std::move(detailed);
        since_worlds.add(std::exchange(revision, {}));
    }
    if (!next.coarse) {
        if (!rehearse([&] { CoarseWorld::rehearse_building(graph, *next.detailed, settings); })) {
            return;
        }
        next.coarse = worlds.coarse
                          ? std::make_unique<CoarseWorld>(graph, *next.detailed, *worlds.coarse, since_worlds, settings)
                          : std::make_unique<CoarseWorld>(*next.detailed);
        next.coarse->update(graph, pose(), camera, settings);
    }
    // The first worlds have none before them that frames could go on with.
    if (!worlds.coarse || rehearse([&] { draw(next); })) {
        if (since_worlds.geometry) {
            const ScopeEnd plain = graph.without_features();
            next.detailed->geometry.update(graph,
                                           worlds.detailed->geometry.pose());  // It has not moved while it waited
        }
        changes += since_worlds != Revision() ? 1 : 0;
        since_worlds = {};
        worlds = std::exchange(next, {});
        built_for = settings;
    }
}

void LiveScene::update(FrameGraph& graph, const dvec3& camera, const Settings& settings, bool waits) {
    Geometry& geometry = worlds.detailed->geometry;
    geometry.stirring = stirring_at(scene(), pose(), poser.time(), geometry.origin);
    if (streamer) {
        changes += streamer->update(graph, geometry, {pose(), poser.time(), camera, settings, waits}) ? 1 : 0;
    }
    changes += worlds.detailed->update(graph, pose(), built_for) ? 1 : 0;
    if (worlds.coarse) {
        worlds.coarse->stir(geometry.stirring);
        worlds.coarse->update(graph, pose(), camera, built_for);
    }
}

bool LiveScene::is_streaming() const {
    return streamer && !streamer->has_all();
}

void LiveScene::drop_worlds() {
    next = {};
    worlds = {};
    outgrown.reset();
    revision = since_worlds = {};
}

}  // namespace dapple
