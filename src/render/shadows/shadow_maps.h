#pragma once

#include "render/raster/kept_map.h"
#include "render/shadows/map_lights.h"
#include "render/shadows/passes.h"

namespace dapple {

/// Cascades for suns, cubes for lamps, and, in a frame without rays, a ring of maps for the sky.
class ShadowMaps {
public:
    /// Draws those that the lights and the settings ask for and that are out of date, and frees the others.
    void update(const Context& frame);

    std::vector<ShadowedLight> lights;  ///< Those that have a map
    KeptMap suns;
    KeptMap lamps;
    KeptMap sky;

private:
    void update_suns(const Context& frame, RasterRequest request);
    void update_lamps(const Context& frame, RasterRequest request);
    void update_sky(const Context& frame, RasterRequest request);
};

/// Answers the shadow rays of mapped lights from their maps, so no effect knows how a light's shadows are found.
/// The frame's own tracer gets all other rays, and what a map cannot see: contact, glass, and all beyond the cascades.
class MappedTracer final : public Tracer {
public:
    MappedTracer(const Context& frame, const ShadowMaps& maps);

    /// Has no maps, but lets glass stop the rays to these lights, whose caustics take their place.
    MappedTracer(const Context& frame, std::span<const MapLight> focused);

    void update(FrameGraph& /*graph*/) override {}
    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;
    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;
    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override;

    /// This, or the frame's own tracer if it has nothing to add.
    [[nodiscard]] Tracer& if_needed();

private:
    void upload(std::span<const ShadowedLight> list);
    Buffer<uint> look_up(FrameGraph& graph, std::string_view name, const RayQueue& queue, uint variant);

    Context inner;
    RasterMap suns;
    RasterMap lamps;
    RasterMap sky;
    Buffer<ShadowedLight> lights;
    Buffer<MapView> no_views;
};

}  // namespace dapple
