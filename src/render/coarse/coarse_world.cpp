#include "render/coarse/coarse_world.h"

#include <algorithm>

#include "render/coarse/distant.h"
#include "render/coarse/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// The world reaches this share of its range further, so that the camera can go
/// that far before it is built again.
constexpr double range_slack = 0.25;

}  // namespace

CoarseWorld::CoarseWorld(DeviceScene& source)
    : detailed(&source), has_opt_outs(!std::ranges::all_of(source.geometry.scene.nodes, &Node::indirect)) {}

void CoarseWorld::update(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings) {
    const Coarseness wanted{settings.world_simplify, settings.world_average_materials};
    const bool is_needed = has_opt_outs || wanted != Coarseness() || settings.world_range > 0;
    const bool has_strayed = range > 0 && glm::distance(camera, center) > range_slack * range;
    const bool scene_is_stale = !is_needed || wanted != coarseness;
    if (world && (scene_is_stale || has_strayed || settings.world_range != range)) {
        graph.wait();  // Passes on the host may still be reading it
        release_world();
    }
    if (scene_is_stale) {
        whole.reset();
    }
    coarseness = wanted;
    range = settings.world_range;
    if (!is_needed) {
        return;
    }
    if (!world) {
        build_world(graph, pose, camera, settings);
    }
    world->update(graph, pose, settings);
    graph.set_features(detailed->features() | world->features());
}

void CoarseWorld::release_world() {
    ranged_tracer.reset();
    world.reset();
    cropped.reset();
}

void CoarseWorld::build_world(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings) {
    const Scene& coarser = whole ? *whole : whole.emplace(coarser_scene(detailed->geometry.scene, pose, coarseness));
    center = camera;
    const double reach = range * (1 + range_slack);
    const WorldBounds cube{center - reach, center + reach};
    const Scene& scene = range > 0 ? cropped.emplace(cropped_scene(coarser, pose, cube)) : coarser;
    graph.set_features(0);
    world = std::make_unique<DeviceScene>(
        graph, scene, pose, detailed->geometry.origin, settings,
        DeviceScene::Shared{.sky = detailed, .materials = coarseness.averaged ? nullptr : detailed});
    if (range > 0) {
        capture_distant_scene(graph, *detailed, *world, cube, settings);
        ranged_tracer = make_ranged_tracer(*detailed, *world, cube);
    }
}

Context CoarseWorld::context(const Context& frame) const {
    return world ? frame.in(*world, ranged_tracer ? *ranged_tracer : *world->tracer) : frame;
}

GBuffer CoarseWorld::seat(const Context& frame, GBuffer gbuffer) const {
    if (!world || coarseness.tolerance == 0) {
        return gbuffer;
    }
    constexpr std::string_view name = "world.seat";
    FrameGraph& graph = frame.graph;
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(gbuffer.size)), .coherent = true};
    const Buffer<vec4> points = graph.transient<vec4>(gbuffer.points.count);
    const auto step = [&](uint variant, const Buffer<uint>& hidden, const Buffer<Hit>& hits) {
        graph.compute(name, {shaders::coarse_seat, variant}, gbuffer.size,
                      CoarseSeat{read(gbuffer), read(world->geometry), write(queue.rays), read(hidden), read(hits),
                                 write(points), frame.view.origin});
    };
    step(SEAT_LOOK_BACK, {}, {});
    step(SEAT_KEEP_HIDDEN, world->tracer->occluded(graph, name, queue), {});
    step(SEAT_APPROACH, {}, detailed->tracer->closest(graph, name, queue));
    step(SEAT_LAND, {}, world->tracer->closest(graph, name, queue));
    gbuffer.points = points;
    return gbuffer;
}

}  // namespace dapple
