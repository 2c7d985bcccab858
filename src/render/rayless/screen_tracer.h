#pragma once

#include "render/raster/kept_map.h"

namespace dapple {

/// Stands in for the ray-tracing world with what the camera sees: on the screen, and in a cube captured around it.
/// Both hold triangles and not colours, so what a reflection or refraction finds is shaded like any other surface.
class ScreenTracer final : public Tracer {
public:
    /// `seen` is the camera's visibility buffer. The rest is drawn when the first ray needs it.
    ScreenTracer(const Context& context, RasterMap seen, KeptMap& kept_cube);

    void update(FrameGraph& /*graph*/) override {}
    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;
    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;
    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;

private:
    const RasterMap& solids();
    void capture();
    Buffer<uint> occlude(std::string_view name, const RayQueue& queue, uint if_met, uint if_clear);

    Context frame;
    RasterMap visible;
    RasterMap behind_glass;
    RasterMap glass_backs;
    RasterMap cube;
    KeptMap* kept;
    KeptMap earlier_cube;  ///< Goes back to `kept` only if a ray needs it
};

}  // namespace dapple
