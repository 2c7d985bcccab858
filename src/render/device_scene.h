#pragma once

#include <memory>

#include "dapple/settings.h"
#include "shading/lights/lights.h"
#include "shading/material/materials.h"
#include "shading/world.h"
#include "trace/tracer.h"

namespace dapple {

/// What edits of a scene have put out of date on the device.
struct Revision {
    std::vector<bool> moving;  ///< For each node, whether it may move; or empty if that has not changed
    bool geometry = false;     ///< A mesh has become one that may move
    bool tracer = false;
    bool tints = false;  ///< Of glass, for shadow rays
    bool materials = false;
    bool emitters = false;
    bool lamps = false;
    bool environment = false;
    bool environment_map = false;  ///< More of it than its intensity and rotation

    void add(const Revision& later);
    bool operator==(const Revision&) const = default;
};

/// A scene as the device holds it.
class DeviceScene {
    std::shared_ptr<Geometry> shared_geometry;

public:
    /// Other scenes whose parts this one uses in place of its own. Either may be null.
    struct Shared {
        const DeviceScene* sky;
        const DeviceScene* materials;
        const DeviceScene* textures;  ///< Of the same images and budget. It need not outlive this, nor need `sky`
    };

    /// The scene, and those that are shared, must outlive this. The last two are as for Geometry.
    DeviceScene(FrameGraph& graph, const Scene& scene, const Pose& pose, const dvec3& origin, const Settings& settings,
                Shared shared = {}, std::vector<bool> moving = {}, std::shared_ptr<const Stock> stock = nullptr);

    /// The same scene after edits or under other settings. It shares what is still right with the earlier one, which
    /// stays usable, so that frames can go on with that while pipelines are built for this.
    DeviceScene(FrameGraph& graph, const DeviceScene& earlier, const Revision& revision, const Settings& settings,
                Shared shared = {});

    /// Whether update() has nothing to build for these settings.
    [[nodiscard]] bool suits(const Settings& settings) const;

    /// Follows the pose and the settings. Returns whether anything that affects light has changed.
    bool update(FrameGraph& graph, const Pose& pose, const Settings& settings);

    /// Whether Geometry::release() is all that it takes for a fixed node to move.
    [[nodiscard]] bool can_release(Index node) const;

    [[nodiscard]] uint features() const { return geometry.features | materials->features | lights.features; }

    /// Among those that are drawn, as the device holds them.
    [[nodiscard]] bool any_material(bool (*test)(const Material&)) const;

    Geometry& geometry;
    std::shared_ptr<Materials> materials;
    Lights lights;
    std::shared_ptr<Tracer> tracer;

private:
    void follow(FrameGraph& graph, const Settings& settings);

    const DeviceScene* material_owner;
    std::vector<Material> drawn_materials;
    TracerKind tracer_kind = TracerKind::automatic;
    bool traces_on_demand = false;
    int texture_budget = 0;
    std::uint64_t traced_moves = 0;  ///< Geometry::moves, when the tracer last followed it
};

WorldTables read(const DeviceScene& world);

}  // namespace dapple
