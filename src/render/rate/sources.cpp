#include "render/rate/sources.h"

#include "render_shaders.h"

namespace dapple {
namespace {

Sources list_sources(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                     const Buffer<uint>& rates, uint variant, std::size_t capacity) {
    constexpr std::string_view name = "shading_rate";
    FrameGraph& graph = frame.graph;
    const Size tiles = tiles_of(gbuffer.size);
    Sources sources{graph.transient<uint>(capacity), graph.transient<uint>(gbuffer.size.area()),
                    graph.transient<uint>(1), graph.transient<uint>(1)};
    const Buffer<uvec2> masks = graph.filled<uvec2>(tiles.area());
    const Buffer<uint> mask_words{masks.range, 2 * masks.count};
    const Buffer<uint> row_counts = graph.filled<uint>(tiles.height);
    graph.compute(name, {shaders::rate_choose, variant}, gbuffer.size,
                  RateChoose{read(gbuffer), read(ancestors), read(rates), write(sources.slots), write(mask_words),
                             write(row_counts), frame.moment.frame, frame.settings.glossy_roughness});
    const Buffer<uint> firsts = graph.transient<uint>(tiles.area());
    graph.compute(name, shaders::rate_count, tiles,
                  RateCount{read(masks), read(row_counts), write(firsts), write(sources.count),
                            write(sources.bounce_count), to_glm(tiles), static_cast<uint>(frame.settings.gi_rays)});
    graph.compute(
        name, shaders::rate_list, gbuffer.size,
        RateList{read(masks), read(firsts), write(sources.slots), write(sources.pixels), to_glm(gbuffer.size)});
    return sources;
}

}  // namespace

SourceTable read(const Sources& sources) {
    return {read(sources.pixels), read(sources.slots), read(sources.count)};
}

Sources variable_rate_sources(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                              const Buffer<uint>& rates) {
    return list_sources(frame, gbuffer, ancestors, rates, rates ? RATE_VARIABLE : RATE_FULL, gbuffer.size.area());
}

Sources half_resolution_sources(const Context& frame, const GBuffer& gbuffer) {
    const Size cells{divide_up(gbuffer.size.width, 2U), divide_up(gbuffer.size.height, 2U)};
    return list_sources(frame, gbuffer, {}, {}, RATE_HALF, cells.area());
}

}  // namespace dapple
