#include "render/caustics/caustics.h"

#include "render/caustics/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

bool casts_caustics(const Material& material) {
    return material.transmission > 0 || is_mirror_or_glass(material);
}

}  // namespace

CausticPlan plan_caustics(const Context& frame) {
    const std::optional<BoundingSphere> target =
        frame.settings.caustics ? part_made_of(frame, casts_caustics) : std::nullopt;
    if (!target) {
        return {};
    }
    CausticPlan plan{lights_to_map(frame, false), *target};

    // One that casts no shadows shines through glass already.
    std::erase_if(plan.lights, [](const MapLight& light) { return (light.flags & LIGHT_CASTS_SHADOWS) == 0; });
    return plan;
}

Signal add_caustics(const Context& frame, const GBuffer& gbuffer, const CausticPlan& plan, const Signal& direct) {
    if (plan.lights.empty()) {
        return direct;
    }
    FrameGraph& graph = frame.graph;
    const LightMap map = draw_light_map(frame, {.lights = plan.lights, .target = plan.target, .is_jittered = true});
    const std::size_t count = map.rays.count;
    const Buffer<uint> buckets = graph.filled<uint>(std::bit_ceil(count), ABSENT);
    const Buffer<LandedPhoton> landed = graph.transient<LandedPhoton>(count);
    const auto grid = [&] {
        return PhotonGrid{write(buckets), write(landed), static_cast<uint>(buckets.count - 1),
                          frame.settings.caustic_radius * map.texel_width};
    };

    RayQueue queue{map.rays, graph.filled<uint>(1, static_cast<uint>(count))};
    Buffer<FlyingPhoton> photons;
    for (int bounce = 0; bounce <= frame.settings.caustic_bounces; ++bounce) {
        const Buffer<Hit> hits = bounce == 0 ? map.hits : frame.tracer.closest(graph, "caustics.trace", queue);
        RayQueue next;
        Buffer<FlyingPhoton> next_photons;
        if (bounce < frame.settings.caustic_bounces) {
            next = {graph.transient<Ray>(count), graph.filled<uint>(1)};
            next_photons = graph.transient<FlyingPhoton>(count);
        }
        graph.compute(
            "caustics", {shaders::caustics_scatter, bounce == 0 ? CAUSTICS_FROM_LIGHT : 0}, Threads{count, queue.count},
            CausticsScatter{read(frame.world), read(map), grid(), read(queue.count), read(queue.rays), read(hits),
                            read(photons), write(next.count), write(next.rays), write(next_photons), frame.moment.frame,
                            frame.moment.seed + (0x9E3779B9U * static_cast<uint>(bounce + 1))});
        queue = next;
        photons = next_photons;
    }

    Signal light = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute("caustics", shaders::caustics_gather, gbuffer.size,
                  CausticsGather{read(gbuffer), grid(), read(direct), write(light), map.most_flux});
    return light;
}

}  // namespace dapple
