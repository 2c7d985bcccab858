#include "render/temporal/temporal.h"

#include "render_shaders.h"

namespace dapple {
namespace {

TemporalSamples samples_of(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color) {
    return {read(color),     read(gbuffer.guides), read(gbuffer.motions),
            frame.view.size, frame.view.jitter,    frame.sampling.stagger};
}

}  // namespace

Buffer<vec2> Reconstructor::find_doubts(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color,
                                        Size size) {
    FrameGraph& graph = frame.graph;
    const Size rendered = frame.sampling.size;
    const Buffer<Witness> earlier = witnessed_size.area() > 0 ? witnesses.previous : Buffer<Witness>();
    const Buffer<Verdict> verdicts = graph.transient<Verdict>(rendered.area());
    const Buffer<uint> departures = graph.filled<uint>(rendered.area());
    graph.compute("temporal.compare", shaders::temporal_compare, rendered,
                  TemporalCompare{.samples = samples_of(frame, gbuffer, color),
                                  .history = {read(radiance.previous), to_glm(history_size)},
                                  .previous_witnesses = read(earlier),
                                  .witnesses = write(witnesses.current),
                                  .verdicts = write(verdicts),
                                  .departures = write(departures),
                                  .previous_size = to_glm(witnessed_size),
                                  .output_size = to_glm(size)});
    Buffer<vec2> doubts = graph.transient<vec2>(rendered.area());
    graph.compute("temporal.compare", shaders::temporal_doubt, rendered,
                  TemporalDoubt{read(verdicts), read(departures), write(witnesses.current), write(doubts),
                                to_glm(rendered), to_glm(size), frame.changing ? 1U : 0U});
    return doubts;
}

Picture Reconstructor::resolve(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color, Size size) {
    FrameGraph& graph = frame.graph;
    radiance.advance(graph, size.area());
    witnesses.advance(graph, frame.sampling.largest.area());
    const bool is_still = !radiance.previous || frame.still_frames > 0;
    // Light gets better as a still goes on, so later frames count for more.
    const float age = static_cast<float>(frame.still_frames) + 2;
    const float fade = std::pow(age / (age + 1), 0.75F);
    graph.prepare(shaders::temporal_compare);
    graph.prepare(shaders::temporal_doubt);
    const Buffer<vec2> doubts = is_still ? Buffer<vec2>() : find_doubts(frame, gbuffer, color, size);

    Picture picture{size, graph.transient<vec4>(size.area())};
    const auto accumulate = [&](const History<uvec2>& history, const Buffer<uvec2>& samples, uint variant) {
        graph.prepare({shaders::temporal_resolve, variant | (is_still ? 0 : TEMPORAL_STILL)});
        graph.compute("temporal", {shaders::temporal_resolve, variant | (is_still ? TEMPORAL_STILL : 0)}, size,
                      TemporalResolve{.samples = samples_of(frame, gbuffer, samples),
                                      .history = {read(history.previous), to_glm(history_size)},
                                      .doubts = read(doubts),
                                      .next_history = write(history.current),
                                      .picture = write(picture.pixels),
                                      .size = to_glm(size),
                                      .fade = fade});
    };
    accumulate(radiance, color, 0);
    if (gbuffer.coverage) {
        coverage.advance(graph, size.area());
        accumulate(coverage, gbuffer.coverage, TEMPORAL_ALPHA);
    } else {
        coverage = {};
    }
    history_size = size;
    witnessed_size = is_still ? Size() : frame.sampling.size;
    return picture;
}

}  // namespace dapple
