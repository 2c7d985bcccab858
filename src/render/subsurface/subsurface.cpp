#include "render/subsurface/subsurface.h"

#include "geometry/features.h"
#include "render/light_map/light_map.h"
#include "render/subsurface/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

bool scatters_below(const Material& material) {
    return material.subsurface_distance > 0;
}

}  // namespace

Signal add_subsurface_light(const Context& frame, const GBuffer& gbuffer, const Signal& direct) {
    FrameGraph& graph = frame.graph;
    if ((graph.features() & SUBSURFACE) == 0 || frame.settings.subsurface_samples == 0) {
        return direct;
    }
    const std::optional<BoundingSphere> target = part_made_of(frame, scatters_below);
    const std::vector<MapLight> lights = lights_to_map(frame, true);
    if (!target || lights.empty()) {
        return direct;
    }
    const LightMap map = draw_light_map(frame, {lights, *target, MASK_ALL & ~MASK_GLASS, true});
    const Buffer<LightTexel> texels = shade_light_map(frame, map);
    Signal light = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute("subsurface", shaders::subsurface_gather, gbuffer.size,
                  SubsurfaceGather{read(gbuffer), read(frame.world.geometry), read(*frame.world.materials), read(map),
                                   read(texels), read(gbuffer.camera_hits), read(direct), write(light), frame.view.size,
                                   frame.moment, static_cast<uint>(frame.settings.subsurface_samples)});
    return light;
}

}  // namespace dapple
