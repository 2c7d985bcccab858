#include "render/forcing.h"

namespace dapple {
namespace {

class OnDemandTracer final : public Tracer {
public:
    OnDemandTracer(const Geometry& source, TracerKind wanted) : geometry(&source), kind(wanted) {}

    void plan_update() override {
        if (tracer) {
            tracer->plan_update();
        }
    }

    void update(FrameGraph& graph) override {
        if (tracer) {
            tracer->update(graph);
        }
    }

    void retint(FrameGraph& graph) override {
        if (tracer) {
            tracer->retint(graph);
        }
    }

    [[nodiscard]] bool can_follow(uint instance) const override { return !tracer || tracer->can_follow(instance); }

    [[nodiscard]] WorldStatistics statistics() const override {
        return tracer ? tracer->statistics() : WorldStatistics();
    }

    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return build(graph) ? tracer->closest(graph, name, queue) : graph.transient<Hit>(queue.rays.count);
    }

    Buffer<uint> steps(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return build(graph) ? tracer->steps(graph, name, queue) : graph.transient<uint>(queue.rays.count);
    }

    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return build(graph) ? tracer->occluded(graph, name, queue) : graph.transient<uint>(queue.rays.count);
    }

    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return build(graph) ? tracer->transmittance(graph, name, queue) : graph.transient<uint>(queue.rays.count);
    }

private:
    /// Returns whether there is one. A rehearsal builds none.
    bool build(FrameGraph& graph) {
        if (!tracer && !graph.is_rehearsing()) {
            const ScopeEnd plain = graph.without_features();
            tracer = make_tracer(graph, *geometry, kind);
        }
        return tracer != nullptr;
    }

    const Geometry* geometry;
    TracerKind kind;
    std::unique_ptr<Tracer> tracer;
};

bool traces_bounces(GiMethod method) {
    return method == GiMethod::traced || method == GiMethod::brute_force || method == GiMethod::final_gather ||
           method == GiMethod::probes;
}

}  // namespace

Settings forced(Settings settings) {
    const Settings usual;
    if (settings.ray_tracing == Forced::off) {
        settings.gi_method = traces_bounces(settings.gi_method) ? GiMethod::splat : settings.gi_method;
        settings.visibility = VisibilityMethod::raster;
        if (settings.anti_aliasing == AntiAliasing::multisampled) {
            settings.anti_aliasing = AntiAliasing::supersampled;  // The extra samples would be rays
        }
    } else if (settings.ray_tracing == Forced::on) {
        settings.gi_method = traces_bounces(settings.gi_method) ? settings.gi_method : GiMethod::traced;
        settings.sun_shadows = settings.lamp_shadows = ShadowChoice::traced;
        settings.mirror_bounces = settings.mirror_bounces > 0 ? settings.mirror_bounces : usual.mirror_bounces;
        settings.glossy_roughness = settings.glossy_roughness > 0 ? settings.glossy_roughness : usual.glossy_roughness;
    }
    return settings;
}

bool is_rayless(const Settings& settings) {
    return settings.ray_tracing == Forced::off && settings.mode == Mode::realtime;
}

std::unique_ptr<Tracer> make_tracer_on_demand(const Geometry& geometry, TracerKind kind) {
    return std::make_unique<OnDemandTracer>(geometry, kind);
}

}  // namespace dapple
