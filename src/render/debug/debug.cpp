#include "render/debug/debug.h"

#include "render/debug/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr std::string_view debug_pass = "debug";

void show_world(const Context& frame, const DeviceScene& world, uint variant, const Picture& picture) {
    FrameGraph& graph = frame.graph;
    const Size grid{frame.view.size.x, frame.view.size.y};
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(grid)), .coherent = true};
    graph.compute(debug_pass, shaders::debug_aim, grid, DebugAim{write(queue.rays), frame.view});
    const Buffer<uint> steps = variant == DEBUG_COST ? world.tracer->steps(graph, debug_pass, queue) : Buffer<uint>();
    const Buffer<Hit> hits = steps ? Buffer<Hit>() : world.tracer->closest(graph, debug_pass, queue);
    graph.compute(debug_pass, {shaders::debug_world, variant}, picture.size,
                  DebugWorld{read(world), read(queue.rays), read(hits), read(steps), write(picture.pixels), frame.view,
                             to_glm(picture.size)});
}

}  // namespace

bool is_debug_view(ViewKind view) {
    return view > ViewKind::occlusion;
}

bool needs_lighting(ViewKind view) {
    return !is_debug_view(view) || view >= ViewKind::probes;
}

Settings for_view(Settings settings) {
    if (!needs_lighting(settings.view)) {
        settings.anti_aliasing = AntiAliasing::aliased;
    }
    return settings;
}

Picture debug_picture(const Context& frame, Size size, const GBuffer& gbuffer, const DebugSources& sources) {
    FrameGraph& graph = frame.graph;
    Picture picture{size, graph.transient<vec4>(size.area())};
    const auto show = [&](uint variant, const Buffer<uint>& values = {}) {
        graph.compute(debug_pass, {shaders::debug_surfaces, variant}, size,
                      DebugSurfaces{read(gbuffer), read(values), write(picture.pixels), frame.view.size, to_glm(size)});
    };
    switch (frame.settings.view) {
        case ViewKind::world:
            show_world(frame, sources.coarse.scene(), DEBUG_TRIANGLES, picture);
            break;
        case ViewKind::instances:
            show_world(frame, frame.world, DEBUG_INSTANCES, picture);
            break;
        case ViewKind::cost:
            show_world(frame, frame.world, DEBUG_COST, picture);
            break;
        case ViewKind::probes:
            if (sources.probes.asked_at) {
                graph.compute(
                    debug_pass, shaders::debug_probes, size,
                    DebugProbes{read(gbuffer), read(sources.probes), write(picture.pixels), frame.view, to_glm(size)});
            } else {
                show(DEBUG_CHAIN);  // Black, since there are no diffuse rays
            }
            break;
        case ViewKind::chain:
            show(DEBUG_CHAIN, sources.lighting.links);
            break;
        case ViewKind::history:
            show(DEBUG_HISTORY, sources.bounce.trend);
            break;
        case ViewKind::shading_rate:
            show(DEBUG_SHADING_RATE, sources.lighting.rates);
            break;
        default:
            static_assert(static_cast<uint>(ViewKind::motion) - static_cast<uint>(ViewKind::albedo) == DEBUG_MOTION);
            show(static_cast<uint>(frame.settings.view) - static_cast<uint>(ViewKind::albedo));
    }
    return picture;
}

Buffer<uint> chain_links(const Context& frame, const GBuffer& gbuffer, const Sources& sources, const RayQueue& queue,
                         const Buffer<Hit>& hits, const Buffer<uint>& marched, const Gathered& gathered) {
    if (frame.settings.view != ViewKind::chain) {
        return {};
    }
    Buffer<uint> links = frame.graph.transient<uint>(gbuffer.size.area());
    frame.graph.compute(
        debug_pass, shaders::debug_links, Threads{links.count},
        DebugLinks{read(sources), read(gathered), read(queue.rays), read(hits), read(marched), write(links),
                   static_cast<uint>(links.count), static_cast<uint>(frame.settings.gi_rays)});
    return links;
}

}  // namespace dapple
