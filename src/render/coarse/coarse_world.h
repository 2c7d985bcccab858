#pragma once

#include <memory>

#include "render/coarse/coarse_scene.h"
#include "render/gbuffer/gbuffer.h"

namespace dapple {

/// The world that diffuse, glossy and probe rays meet. It is the detailed one,
/// at no cost, unless a `world` setting or an object that opts out asks for
/// another.
class CoarseWorld {
public:
    /// `source` must outlive this.
    explicit CoarseWorld(DeviceScene& source);

    /// For a revised source. It shares with the earlier one all that the edits leave alone.
    CoarseWorld(FrameGraph& graph, DeviceScene& source, const CoarseWorld& earlier, const Revision& revision,
                const Settings& settings);

    /// In a rehearsal: asks for the pipelines that building one needs.
    static void rehearse_building(FrameGraph& graph, DeviceScene& source, const Settings& settings);

    /// Whether it was built for these settings.
    [[nodiscard]] bool suits(const Settings& settings) const;

    /// Its own scene, or else the detailed one.
    [[nodiscard]] const DeviceScene& scene() const { return world ? *world : *detailed; }

    /// For the next update.
    void stir(const Stirring& stirring) { (world ? *world : *detailed).geometry.stirring = stirring; }

    /// Call it after the detailed world's update.
    void update(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings);

    /// The frame, with this world and its tracer.
    [[nodiscard]] Context context(const Context& frame) const;

    /// The same surfaces, at the points from which rays can start into this
    /// world.
    [[nodiscard]] GBuffer seat(const Context& frame, GBuffer gbuffer) const;

private:
    [[nodiscard]] WorldBounds cube() const;
    void release_world();
    void capture(FrameGraph& graph, const Settings& settings);
    void build_world(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings);

    DeviceScene* detailed;
    bool has_opt_outs;
    Coarseness coarseness;
    float range = 0;
    dvec3 center{0};  ///< Where the camera was when the world was cropped
    std::shared_ptr<Scene> whole;
    std::shared_ptr<Scene> cropped;
    std::unique_ptr<DeviceScene> world;
    std::unique_ptr<Tracer> ranged_tracer;
};

}  // namespace dapple
