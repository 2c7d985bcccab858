#include "render/splat/splat.h"

#include "render/light_map/light_map.h"
#include "render/raster/rasteriser.h"
#include "render/splat/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// The scan loads this many weights at a time. A view's cells are a multiple of it.
constexpr uint scan_batch = 16;

Buffer<VirtualLight> virtual_lights(const Context& frame, const GBuffer& gbuffer, const LightMap& map) {
    constexpr std::string_view name = "splat.choose";
    FrameGraph& graph = frame.graph;
    const Buffer<LightTexel> texels = shade_light_map(frame, map);
    const Buffer<SurveyedPoint> survey = graph.transient<SurveyedPoint>(SPLAT_SURVEY);
    graph.compute(name, shaders::splat_survey, Threads{SPLAT_SURVEY},
                  SplatSurvey{read(gbuffer), write(survey), frame.view.size});

    const ScopeEnd plain = graph.without_features();
    const auto count = static_cast<uint>(texels.count / (SPLAT_CELL_SIDE * SPLAT_CELL_SIDE));
    const Buffer<VirtualLight> cells = graph.transient<VirtualLight>(count);
    const Buffer<float> weights = graph.transient<float>(count);
    graph.compute(name, shaders::splat_cells, Threads{count},
                  SplatCells{read(texels), read(survey), write(cells), write(weights), map.side, count});

    const uint run_length = round_up(divide_up(count, SPLAT_SCAN_THREADS), scan_batch);
    const Buffer<float> run_starts = graph.transient<float>(SPLAT_SCAN_THREADS + 1);
    graph.compute(name, shaders::splat_scan, Threads{1},
                  SplatScan{write(weights), write(run_starts), run_length, count});

    Buffer<VirtualLight> lights = graph.transient<VirtualLight>(frame.settings.splat_lights);
    graph.compute(name, shaders::splat_merge, Threads{.count = lights.count, .group_size = 1},
                  SplatMerge{read(cells), read(weights), read(run_starts), write(lights), run_length, count,
                             static_cast<uint>(lights.count), frame.settings.splat_cutoff});
    return lights;
}

Signal splat(const Context& frame, const GBuffer& gbuffer, const Buffer<VirtualLight>& lights) {
    FrameGraph& graph = frame.graph;
    const auto top_level = static_cast<uint>(frame.settings.splat_levels - 1);
    const uint last_level = std::max(top_level, 1U);  // With one level, the pass that would make the next lists it
    const auto size_of_level = [&](uint level) {
        const uvec2 size = splat_level_size(to_glm(gbuffer.size), level);
        return Size{size.x, size.y};
    };
    const Buffer<SplatNode> nodes = graph.transient<SplatNode>(splat_level_start(to_glm(gbuffer.size), last_level + 1));
    const Buffer<uint> count = graph.filled<uint>(1);
    const Buffer<uint> list = graph.transient<uint>(gbuffer.size.area());
    for (uint level = 1; level <= last_level; ++level) {
        graph.compute(
            "splat.pyramid", {shaders::splat_pyramid, level == 1 ? SPLAT_PIXELS : 0}, size_of_level(level),
            SplatPyramid{read(gbuffer), write(nodes), write(count), write(list), frame.view, level, top_level});
    }

    const Buffer<uvec4> node_light = graph.transient<uvec4>(nodes.count);
    Signal light = graph.filled<uvec2>(gbuffer.size.area());
    graph.compute("splat.light", shaders::splat_light, Threads{list.count, count},
                  SplatLight{read(gbuffer), read(nodes), read(count), read(list), read(lights), write(node_light),
                             write(light), static_cast<uint>(lights.count)});

    for (uint level = top_level; level-- > 0;) {
        graph.compute("splat.upsample", {shaders::splat_upsample, level == 0 ? SPLAT_PIXELS : 0}, size_of_level(level),
                      SplatUpsample{read(gbuffer), read(nodes), write(node_light), write(light), frame.view, level});
    }
    return light;
}

}  // namespace

Signal splatted_light(const Context& frame, const GBuffer& gbuffer) {
    const std::vector<MapLight> lights = lights_to_map(frame, true);
    if (lights.empty()) {
        return {};
    }
    const LightMap map =
        draw_light_map(frame, {lights, part_near_camera(frame, world_bounds(frame)), MASK_ALL & ~MASK_GLASS});
    return splat(frame, gbuffer, virtual_lights(frame, gbuffer, map));
}

}  // namespace dapple
