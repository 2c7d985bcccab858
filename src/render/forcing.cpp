#include "render/forcing.h"

namespace dapple {
namespace {

class EmptyTracer final : public Tracer {
public:
    void update(FrameGraph& /*graph*/) override {}

    Buffer<Hit> closest(FrameGraph& graph, std::string_view /*name*/, const RayQueue& queue) override {
        return graph.filled<Hit>(queue.rays.count, ABSENT);
    }
    Buffer<uint> occluded(FrameGraph& graph, std::string_view /*name*/, const RayQueue& queue) override {
        return graph.filled<uint>(queue.rays.count, 0);
    }
    Buffer<uint> transmittance(FrameGraph& graph, std::string_view /*name*/, const RayQueue& queue) override {
        return graph.filled<uint>(queue.rays.count, FULL_TRANSMITTANCE);
    }
};

}  // namespace

Settings forced(Settings settings) {
    const Settings usual;
    if (settings.ray_tracing == Forced::off) {
        settings.gi_method = GiMethod::occlusion;
        settings.mirror_bounces = 0;
    } else if (settings.ray_tracing == Forced::on) {
        settings.gi_method = GiMethod::traced;
        settings.mirror_bounces = settings.mirror_bounces > 0 ? settings.mirror_bounces : usual.mirror_bounces;
        settings.glossy_roughness = settings.glossy_roughness > 0 ? settings.glossy_roughness : usual.glossy_roughness;
    }
    return settings;
}

Tracer& empty_tracer() {
    static EmptyTracer tracer;
    return tracer;
}

}  // namespace dapple
