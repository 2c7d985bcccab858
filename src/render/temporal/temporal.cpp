#include "render/temporal/temporal.h"

#include "render/temporal/passes.h"
#include "render_shaders.h"

namespace dapple {
Picture Reconstructor::resolve(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color, Size size) {
    FrameGraph& graph = frame.graph;
    const View& view = frame.view;
    const bool is_still = !frame.changing && shows_the_same(view, frame.previous_view);
    if (radiance.colors.current.count != size.area()) {
        *this = {};
    }
    Picture picture{size, graph.transient<vec4>(size.area())};
    const auto accumulate = [&](Channel& channel, const Buffer<uvec2>& samples, uint variant) {
        channel.colors.advance(graph, size.area());
        channel.weights.advance(graph, size.area());
        graph.compute("temporal", {shaders::temporal_resolve, variant}, size,
                      TemporalResolve{.color = read(samples),
                                      .guides = read(gbuffer.guides),
                                      .motions = read(gbuffer.motions),
                                      .previous_colors = read(channel.colors.previous),
                                      .previous_weights = read(channel.weights.previous),
                                      .colors = write(channel.colors.current),
                                      .weights = write(channel.weights.current),
                                      .picture = write(picture.pixels),
                                      .input_size = view.size,
                                      .size = to_glm(size),
                                      .jitter = view.jitter,
                                      .is_still = is_still ? 1U : 0U});
    };
    accumulate(radiance, color, 0);
    if (gbuffer.coverage) {
        accumulate(coverage, gbuffer.coverage, TEMPORAL_ALPHA);
    } else {
        coverage = {};
    }
    return picture;
}

}  // namespace dapple
