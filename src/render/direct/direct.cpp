#include "render/direct/direct.h"

#include "geometry/features.h"
#include "render/direct/passes.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {

DirectLight direct_light(const Context& frame, const GBuffer& gbuffer, const Sources& sources) {
    FrameGraph& graph = frame.graph;
    const uint first_sun = first_sampled_sun(frame.world);
    if ((graph.features() & (POINT_LIGHTS | TRIANGLE_LIGHTS | ENVIRONMENT_LIGHT)) == 0 &&
        frame.world.lights.placed_suns.size() <= first_sun) {
        return {};
    }
    const std::size_t area = gbuffer.size.area();
    const auto new_light = [&] {
        return DirectLight{graph.transient<uvec2>(area),
                           (graph.features() & SPECULAR) != 0 ? graph.transient<uvec2>(area) : Signal()};
    };
    const DirectLight unshadowed = new_light();
    const RayQueue queue{graph.transient<Ray>(area), sources.count};
    graph.compute("direct.aim", shaders::direct_aim, Threads{area, sources.count},
                  DirectAim{.world = read(frame.world),
                            .surfaces = read(gbuffer),
                            .sources = read(sources),
                            .rays = write(queue.rays),
                            .diffuse = write(unshadowed.diffuse),
                            .specular = write(unshadowed.specular),
                            .moment = frame.moment,
                            .first_sun = first_sun,
                            .candidates = static_cast<uint>(frame.settings.light_candidates),
                            .glossy_roughness = frame.settings.glossy_roughness});

    const Buffer<uint> transmittance = frame.tracer.transmittance(graph, "direct.trace", queue);

    DirectLight light = new_light();
    graph.compute("direct.shadow", shaders::direct_shadow, gbuffer.size,
                  DirectShadow{read(sources), read(unshadowed.diffuse), read(unshadowed.specular), read(transmittance),
                               write(light.diffuse), write(light.specular), to_glm(gbuffer.size)});
    return light;
}

}  // namespace dapple
