#pragma once

#include <optional>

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

    /// Call it after the detailed world's update.
    void update(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings);

    /// The frame, with this world and its tracer.
    [[nodiscard]] Context context(const Context& frame) const;

    /// The same surfaces, at the points from which rays can start into this
    /// world.
    [[nodiscard]] GBuffer seat(const Context& frame, GBuffer gbuffer) const;

private:
    void release_world();
    void build_world(FrameGraph& graph, const Pose& pose, const dvec3& camera, const Settings& settings);

    DeviceScene* detailed;
    bool has_opt_outs;
    Coarseness coarseness;
    float range = 0;
    dvec3 center{0};  ///< Where the camera was when the world was cropped
    std::optional<Scene> whole;
    std::optional<Scene> cropped;
    std::unique_ptr<DeviceScene> world;
    std::unique_ptr<Tracer> ranged_tracer;
};

}  // namespace dapple
