#include "render/device_scene.h"

#include <tbb/task_group.h>

#include <algorithm>

#include "render/forcing.h"

namespace dapple {
namespace {

std::shared_ptr<Geometry> new_geometry(FrameGraph& graph, const Scene& scene, const Pose& pose, const dvec3& origin,
                                       std::vector<bool> moving, std::shared_ptr<const Stock> stock) {
    const ScopeEnd plain = graph.without_features();
    return std::make_shared<Geometry>(graph, scene, pose, origin, std::move(moving), std::move(stock));
}

std::shared_ptr<Geometry> revised_geometry(FrameGraph& graph, std::shared_ptr<Geometry> earlier,
                                           const Revision& revision) {
    if (revision.geometry) {
        // In the earlier pose, so that the edit is a motion like any other.
        return new_geometry(graph, earlier->scene, earlier->pose(), earlier->origin, revision.moving,
                            earlier->crowd ? earlier->crowd->stock : nullptr);
    }
    if (!revision.moving.empty()) {
        earlier->moving = revision.moving;
    }
    return earlier;
}

Lights new_lights(FrameGraph& graph, const Geometry& geometry, const DeviceScene* sky) {
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
    return {graph, geometry, geometry.pose(), sky != nullptr ? &sky->lights : nullptr};
}

std::vector<Material> materials_drawn(const Geometry& geometry) {
    std::vector<bool> listed(geometry.scene.materials.size());
    std::vector<Material> materials;
    for (const Part& part : geometry.parts) {
        if (!listed[part.source->material]) {
            listed[part.source->material] = true;
            materials.push_back(geometry.scene.materials[part.source->material]);
        }
    }
    return materials;
}

/// Only our own traversal can say what a ray costs.
TracerKind tracer_for(const Settings& settings) {
    return settings.view == ViewKind::cost && settings.mode == Mode::realtime ? TracerKind::compute : settings.tracer;
}

std::uint64_t texture_bytes(const Settings& settings) {
    return static_cast<std::uint64_t>(settings.texture_budget) << 20U;
}

}  // namespace

void Revision::add(const Revision& later) {
    moving = later.moving.empty() ? moving : later.moving;
    for (bool Revision::* flag :
         {&Revision::geometry, &Revision::tracer, &Revision::tints, &Revision::materials, &Revision::emitters,
          &Revision::lamps, &Revision::environment, &Revision::environment_map}) {
        this->*flag |= later.*flag;
    }
}

DeviceScene::DeviceScene(FrameGraph& graph, const Scene& scene, const Pose& pose, const dvec3& origin,
                         const Settings& settings, Shared shared, std::vector<bool> moving,
                         std::shared_ptr<const Stock> stock)
    : shared_geometry(new_geometry(graph, scene, pose, origin, std::move(moving), std::move(stock))),
      geometry(*shared_geometry),
      lights(new_lights(graph, geometry, shared.sky)),
      material_owner(shared.materials),
      drawn_materials(materials_drawn(geometry)) {
    if (shared.textures != nullptr && shared.textures->texture_budget == settings.texture_budget) {
        materials =
            std::make_shared<Materials>(graph, scene, texture_bytes(settings), shared.textures->materials.get());
        texture_budget = settings.texture_budget;
    }
    follow(graph, settings);
}

DeviceScene::DeviceScene(FrameGraph& graph, const DeviceScene& earlier, const Revision& revision,
                         const Settings& settings, Shared shared)
    : shared_geometry(revised_geometry(graph, earlier.shared_geometry, revision)),
      geometry(*shared_geometry),
      materials(earlier.materials),
      lights(revision.moving.empty() && !revision.emitters && !revision.lamps ? earlier.lights
                                                                              : new_lights(graph, geometry, &earlier)),
      tracer(revision.geometry || revision.tracer ? nullptr : earlier.tracer),
      material_owner(shared.materials),
      drawn_materials(materials_drawn(geometry)),
      tracer_kind(earlier.tracer_kind),
      traces_on_demand(earlier.traces_on_demand),
      texture_budget(earlier.texture_budget),
      traced_moves(earlier.traced_moves) {
    if (revision.materials && material_owner == nullptr && texture_budget == settings.texture_budget) {
        materials = std::make_shared<Materials>(graph, geometry.scene, texture_bytes(settings), materials.get());
    }
    if (revision.tints && tracer) {
        tracer->retint(graph);
    }
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
    if (revision.environment && shared.sky != nullptr) {
        lights.share_environment(graph, shared.sky->lights);
    } else if (revision.environment) {
        lights.follow_environment(graph, revision.environment_map);
    }
    follow(graph, settings);
}

bool DeviceScene::suits(const Settings& settings) const {
    return texture_budget == settings.texture_budget && tracer_kind == tracer_for(settings) &&
           traces_on_demand == is_rayless(settings);
}

void DeviceScene::follow(FrameGraph& graph, const Settings& settings) {
    const ScopeEnd plain = graph.without_features();
    if (material_owner != nullptr) {
        materials = material_owner->materials;
    } else if (!materials || texture_budget != settings.texture_budget) {
        materials = std::make_shared<Materials>(graph, geometry.scene, texture_bytes(settings));
    }
    texture_budget = settings.texture_budget;
    if (!tracer || tracer_kind != tracer_for(settings) || traces_on_demand != is_rayless(settings)) {
        traces_on_demand = is_rayless(settings);
        tracer = traces_on_demand ? make_tracer_on_demand(geometry, tracer_for(settings))
                                  : make_tracer(graph, geometry, tracer_for(settings));
        tracer_kind = tracer_for(settings);
        traced_moves = geometry.moves;
    }
}

bool DeviceScene::update(FrameGraph& graph, const Pose& pose, const Settings& settings) {
    if (graph.is_rehearsing()) {
        graph.set_features(features());
        return true;
    }
    graph.set_features(0);  // Only shading depends on them
    follow(graph, settings);
    bool changed = false;
    {
        const ScopeEnd timed = graph.time_task("move geometry");
        changed = geometry.follow(pose);
    }
    // Other threads work on the trees while this one, which alone may use the graph, sees to the rest.
    const bool has_moved = std::exchange(traced_moves, geometry.moves) != geometry.moves;
    tbb::task_group trees;
    if (has_moved) {
        trees.run([&] { tracer->plan_update(); });
    }
    {
        const ScopeEnd timed = graph.time_task("move geometry");
        geometry.upload(graph, pose);
    }
    {
        const ScopeEnd timed = graph.time_task("move lights");
        const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
        changed |= lights.update(graph, pose);
    }
    if (has_moved) {
        const ScopeEnd timed = graph.time_task("update trees");
        const ScopeEnd counted = graph.count_memory_as(MemoryKind::ray_tracing);
        trees.wait();
        tracer->update(graph);
    }
    graph.set_features(features());
    return changed;
}

bool DeviceScene::can_release(Index node) const {
    return geometry.scene.nodes[node].light == none &&
           std::ranges::all_of(geometry.instances_of(node), [&](uint instance) {
               return geometry.scene.materials[geometry.instances[instance].material].emissive == Float3{} &&
                      tracer->can_follow(instance);
           });
}

bool DeviceScene::any_material(bool (*test)(const Material&)) const {
    return std::ranges::any_of(drawn_materials, test);
}

WorldTables read(const DeviceScene& world) {
    return {read(world.geometry), read(*world.materials), read(world.lights)};
}

}  // namespace dapple
