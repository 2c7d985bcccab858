#pragma once

#include <memory>
#include <string_view>

#include "geometry/geometry.h"
#include "trace/ray.h"

namespace dapple {

/// All of `rays`, or, if `count` is set, as many as it holds when the tracer runs.
struct RayQueue {
    Buffer<Ray> rays;
    Buffer<uint> count;
    bool coherent = false;  ///< Neighbours in the queue go nearly the same way, as camera and sun rays do
};

/// The seam that every ray goes through. Each question adds passes under the given name (a literal) and returns a
/// transient buffer with an answer for each ray.
class Tracer {
public:
    Tracer() = default;
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    virtual ~Tracer() = default;

    /// Follows the instances that Geometry::update() has moved or deformed.
    virtual void update(FrameGraph& graph) = 0;

    /// Does the part of the next update() that needs only Geometry::follow(), on any thread.
    virtual void plan_update() {}

    /// Whether update() would follow a fixed instance after Geometry::release().
    [[nodiscard]] virtual bool can_follow(uint /*instance*/) const { return false; }

    /// Follows edits of materials for which effect_on_rays() gave `tint`.
    virtual void retint(FrameGraph& /*graph*/) {}

    [[nodiscard]] virtual WorldStatistics statistics() const { return {}; }

    virtual Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) = 0;

    /// The nodes, triangles and objects that finding the closest hit visits. Only `compute` counts; the rest give 0.
    virtual Buffer<uint> steps(FrameGraph& graph, std::string_view /*name*/, const RayQueue& queue) {
        return graph.filled<uint>(queue.rays.count);
    }

    /// 1 where anything is in the way, otherwise 0.
    virtual Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) = 0;

    /// By pack_transmittance(), along the straight line.
    virtual Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) = 0;
};

/// Throws if the device cannot run that kind.
void require_tracer(const DeviceInfo& device, TracerKind kind);

/// Builds the ray-tracing world of the geometry, which must outlive the tracer. `automatic` is the device's default.
/// Throws if the device cannot run that kind.
std::unique_ptr<Tracer> make_tracer(FrameGraph& graph, const Geometry& geometry, TracerKind kind);

/// Asks for the pipelines that building a tracer, or counting its rays, may need.
void prepare_tracer_pipelines(FrameGraph& graph);

/// Builds what the `compute` tracer needs of a plot, on any thread, so that it need not when the plot is shown.
void prepare_plot(Plot& plot);

enum class EffectOnRays { nothing, tint, rebuild };

/// What a tracer must do to follow an edit of a material.
EffectOnRays effect_on_rays(const Material& before, const Material& after);

/// Saves the `compute` tracer's trees in a folder that Scene::prepared_folder can name, and returns their number.
std::size_t prepare_tracer(FrameGraph& graph, const Geometry& geometry, const std::filesystem::path& folder);

}  // namespace dapple
