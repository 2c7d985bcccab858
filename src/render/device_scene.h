#pragma once

#include <memory>

#include "dapple/settings.h"
#include "shading/lights/lights.h"
#include "shading/material/materials.h"
#include "shading/world.h"
#include "trace/tracer.h"

namespace dapple {

/// A scene as the device holds it.
class DeviceScene {
public:
    /// Other scenes whose parts this one uses in place of its own. Either may be null.
    struct Shared {
        const DeviceScene* sky;
        const DeviceScene* materials;
    };

    /// The scene, and those that are shared, must outlive this.
    DeviceScene(FrameGraph& graph, const Scene& scene, const Pose& pose, const dvec3& origin, const Settings& settings,
                Shared shared = {});

    /// Follows the pose and the settings. Returns whether anything that affects light has changed.
    bool update(FrameGraph& graph, const Pose& pose, const Settings& settings);

    [[nodiscard]] uint features() const { return geometry.features | materials->features | lights.features; }

    Geometry geometry;
    std::shared_ptr<Materials> materials;
    Lights lights;
    std::unique_ptr<Tracer> tracer;

private:
    void follow(FrameGraph& graph, const Settings& settings);

    const DeviceScene* material_owner;
    TracerKind tracer_kind = TracerKind::automatic;
    int texture_budget = 0;
};

WorldTables read(const DeviceScene& world);

}  // namespace dapple
