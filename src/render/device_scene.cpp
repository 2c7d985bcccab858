#include "render/device_scene.h"

namespace dapple {

DeviceScene::DeviceScene(FrameGraph& graph, const Scene& scene, const Pose& pose, const dvec3& origin,
                         const Settings& settings, Shared shared)
    : geometry(graph, scene, pose, origin),
      lights(graph, geometry, pose, shared.sky != nullptr ? &shared.sky->lights : nullptr),
      material_owner(shared.materials) {
    follow(graph, settings);
}

void DeviceScene::follow(FrameGraph& graph, const Settings& settings) {
    if (material_owner != nullptr) {
        materials = material_owner->materials;
    } else if (!materials || texture_budget != settings.texture_budget) {
        const auto bytes = static_cast<std::uint64_t>(settings.texture_budget) << 20U;
        materials = std::make_shared<Materials>(graph, geometry.scene, bytes);
        texture_budget = settings.texture_budget;
    }
    if (!tracer || tracer_kind != settings.tracer) {
        tracer = make_tracer(graph, geometry, settings.tracer);
        tracer_kind = settings.tracer;
    }
}

bool DeviceScene::update(FrameGraph& graph, const Pose& pose, const Settings& settings) {
    graph.set_features(0);  // Only shading depends on them
    follow(graph, settings);
    const bool moved = geometry.update(graph, pose);
    if (moved) {
        tracer->update(graph);
    }
    const bool lights_moved = lights.update(graph, pose);
    graph.set_features(features());
    return moved || lights_moved;
}

WorldTables read(const DeviceScene& world) {
    return {read(world.geometry), read(*world.materials), read(world.lights)};
}

}  // namespace dapple
