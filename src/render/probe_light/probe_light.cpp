#include "render/probe_light/probe_light.h"

#include "render/probe_light/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr std::string_view probe_light_pass = "probe_light";
constexpr Size survey_cells{32, 32};

Size probe_cells(const GBuffer& gbuffer) {
    return {divide_up(gbuffer.size.width, PROBE_CELL_SIDE), divide_up(gbuffer.size.height, PROBE_CELL_SIDE)};
}

void fit_to_view(const Context& frame, const GBuffer& gbuffer, Probes& probes, bool is_first) {
    FrameGraph& graph = frame.graph;
    const RayQueue queue{graph.transient<Ray>(survey_cells.area()),
                         graph.filled<uint>(1, static_cast<uint>(survey_cells.area()))};
    graph.compute(probe_light_pass, {shaders::probe_light_aim, PROBE_LIGHT_SURVEY}, survey_cells,
                  ProbeLightAim{read(gbuffer),
                                read(probes),
                                write(queue.rays),
                                {},
                                to_glm(survey_cells),
                                vec2(frame.view.size) / vec2(to_glm(survey_cells)),
                                frame.moment});
    probes.fit(frame, queue, frame.tracer.closest(graph, "probe_light.trace", queue), is_first);
}

Buffer<ProbeSighting> sight_probes(const Context& frame, const GBuffer& gbuffer, Probes& probes) {
    FrameGraph& graph = frame.graph;
    const Size cells = probe_cells(gbuffer);
    const RayQueue queue{graph.transient<Ray>(cells.area())};
    Buffer<ProbeSighting> sightings = graph.transient<ProbeSighting>(cells.area());
    graph.compute(probe_light_pass, shaders::probe_light_aim, cells,
                  ProbeLightAim{read(gbuffer), read(probes), write(queue.rays), write(sightings), to_glm(cells),
                                vec2(PROBE_CELL_SIDE), frame.moment});
    const Buffer<uint> blocked = frame.tracer.occluded(graph, "probe_light.trace", queue);
    const ScopeEnd plain = graph.without_features();
    graph.compute(probe_light_pass, shaders::probe_light_ask, Threads{cells.area()},
                  ProbeLightAsk{read(probes), read(blocked), write(sightings), write(probes.asked_at),
                                static_cast<uint>(cells.area()), probes.round});
    return sightings;
}

}  // namespace

Signal probe_light(const Context& frame, const GBuffer& gbuffer, Probes& probes, const Buffer<Ancestor>& ancestors,
                   const Signal& earlier_light) {
    FrameGraph& graph = frame.graph;
    const bool is_first = probes.prepare(frame);
    fit_to_view(frame, gbuffer, probes, is_first);
    if (is_first) {
        sight_probes(frame, gbuffer, probes);
        probes.warm_up(frame);
    }
    const Buffer<ProbeSighting> sightings = sight_probes(frame, gbuffer, probes);
    Signal light = graph.transient<uvec2>(gbuffer.size.area());
    graph.compute(probe_light_pass, shaders::probe_light_resolve, gbuffer.size,
                  ProbeLightResolve{read(gbuffer), read(probes), read(frame.world.lights), read(sightings),
                                    read(ancestors), read(earlier_light), write(light), to_glm(probe_cells(gbuffer))});
    return light;
}

}  // namespace dapple
