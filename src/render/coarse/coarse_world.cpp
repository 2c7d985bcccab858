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

Coarseness coarseness_of(const Settings& settings) {
    return {settings.world_simplify, settings.world_average_materials};
}

}  // namespace

CoarseWorld::CoarseWorld(DeviceScene& source)
    : detailed(&source), has_opt_outs(!std::ranges::all_of(source.geometry.scene.nodes, &Node::indirect)) {}

CoarseWorld::CoarseWorld(FrameGraph& graph, DeviceScene& source, const CoarseWorld& earlier, const Revision& revision,
                         const Settings& settings)
    : CoarseWorld(source) {
    // Which meshes may be simplified, and which textures are kept, depends on what emits and what lets light through.
    if (!earlier.world || !earlier.suits(settings) || revision.geometry || revision.tracer || revision.tints ||
        revision.emitters || (revision.materials && earlier.coarseness.averaged)) {
        return;
    }
    coarseness = earlier.coarseness;
    range = earlier.range;
    center = earlier.center;
    whole = earlier.whole;
    cropped = earlier.cropped;
    whole->lights = source.geometry.scene.lights;
    if (cropped) {
        cropped->lights = whole->lights;
    }
    world = std::make_unique<DeviceScene>(
        graph, *earlier.world, revision, settings,
        DeviceScene::Shared{.sky = detailed, .materials = coarseness.averaged ? nullptr : detailed});
    capture(graph, settings);
}

void CoarseWorld::rehearse_building(FrameGraph& graph, DeviceScene& source, const Settings& settings) {
    if (settings.world_range > 0) {
        Lights unused = source.lights;
        capture_distant_scene(graph, source, unused, {dvec3(-1), dvec3(1)}, settings);
    }
}

bool CoarseWorld::suits(const Settings& settings) const {
    return coarseness == coarseness_of(settings) && range == settings.world_range;
}

WorldBounds CoarseWorld::cube() const {
    const double reach = range * (1 + range_slack);
    return {center - reach, center + reach};
}

void CoarseWorld::update(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings) {
    const Coarseness wanted = coarseness_of(settings);
    // A landscape is bounded and simplified already, and a second world would have none of it.
    const bool is_needed =
        !detailed->geometry.crowd && (has_opt_outs || wanted != Coarseness() || settings.world_range > 0);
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
    const Geometry& source = detailed->geometry;
    if (!whole) {
        whole = std::make_shared<Scene>(coarser_scene(source.scene, pose, coarseness));
    }
    center = camera;
    if (range > 0) {
        cropped = std::make_shared<Scene>(cropped_scene(*whole, pose, cube(), source.moving));
    }
    world = std::make_unique<DeviceScene>(
        graph, cropped ? *cropped : *whole, pose, source.origin, settings,
        DeviceScene::Shared{.sky = detailed, .materials = coarseness.averaged ? nullptr : detailed}, source.moving);
    capture(graph, settings);
}

void CoarseWorld::capture(FrameGraph& graph, const Settings& settings) {
    if (range > 0) {
        const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
        capture_distant_scene(graph, *detailed, world->lights, cube(), settings);
        ranged_tracer = make_ranged_tracer(*detailed, *world, cube());
    }
}

Context CoarseWorld::context(const Context& frame) const {
    return world && frame.has_rays() ? frame.in(*world, ranged_tracer ? *ranged_tracer : *world->tracer) : frame;
}

GBuffer CoarseWorld::seat(const Context& frame, GBuffer gbuffer) const {
    if (!world || coarseness.tolerance == 0 || !frame.has_rays()) {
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
