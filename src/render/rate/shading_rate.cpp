#include "render/rate/shading_rate.h"

#include "render/rate/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

bool varies(const Context& frame) {
    return frame.settings.variable_rate &&
           std::cmp_greater_equal(frame.sampling.largest.area(), frame.settings.rate_least_pixels);
}

}  // namespace

Buffer<uint> ShadingRate::decide(const Context& frame, const GBuffer& gbuffer,
                                 const Buffer<Ancestor>& ancestors) const {
    if (!varies(frame)) {
        return {};
    }
    FrameGraph& graph = frame.graph;
    const Size grid = tiles_of(gbuffer.size);
    graph.prepare(shaders::rate_decide);
    // A still gains from every ray, but under a frame-time target they would cost it resolution.
    if (!tiles || (frame.still_frames > 0 && frame.settings.target_milliseconds == 0)) {
        return graph.filled<uint>(grid.area(), 1);
    }
    Buffer<uint> rates = graph.transient<uint>(grid.area());
    graph.compute("shading_rate", shaders::rate_decide, grid,
                  RateDecide{read(gbuffer), read(ancestors), read(tiles), read(totals), write(rates), to_glm(surveyed),
                             frame.settings.rate_tolerance / 255});
    return rates;
}

void ShadingRate::survey(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting,
                         const Buffer<uvec2>& color) {
    if (!varies(frame)) {
        *this = {};
        return;
    }
    FrameGraph& graph = frame.graph;
    const Size largest = frame.sampling.largest;
    const std::size_t capacity = tiles_of({largest.width, 2 * largest.height}).area();
    if (tiles.count != capacity) {
        tiles = graph.persistent<vec2>(capacity);
        totals = graph.persistent<uint>(2);
    }
    graph.fill(totals, 0);
    surveyed = gbuffer.size;
    graph.compute("shading_rate", shaders::rate_survey, tiles_of(surveyed),
                  RateSurvey{read(gbuffer), read(color), read(lighting.direct), read(lighting.bounce),
                             read(lighting.specular), write(tiles), write(totals), frame.view.size.y});
}

}  // namespace dapple
