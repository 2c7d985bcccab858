#include "render/rayless/screen_tracer.h"

#include "render/raster/views.h"
#include "render/raster/visibility.h"
#include "render/rayless/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr std::string_view capture_pass = "capture.raster";

bool is_see_through(const Material& material) {
    return material.transmission > 0 || material.alpha_mode == AlphaMode::blend;
}

bool encloses_glass(const Material& material) {
    return material.transmission > 0 && material.solid;
}

Buffer<uint> count_of(FrameGraph& graph, const RayQueue& queue) {
    return queue.count ? queue.count : graph.filled<uint>(1, static_cast<uint>(queue.rays.count));
}

}  // namespace

ScreenTracer::ScreenTracer(const Context& context, RasterMap seen, KeptMap& kept_cube)
    : frame(context), visible(std::move(seen)), kept(&kept_cube), earlier_cube(std::exchange(kept_cube, {})) {}

const RasterMap& ScreenTracer::solids() {
    if (!behind_glass.views) {
        behind_glass = frame.world.any_material(is_see_through)
                           ? rasterise_view(frame, capture_pass, MASK_SOLID | RAY_SKIPS_BACKS)
                           : visible;
    }
    return behind_glass;
}

void ScreenTracer::capture() {
    if (solids().views.count == CUBE_FACES) {
        cube = solids();
        return;
    }
    const auto side = static_cast<uint>(frame.settings.capture_size);
    const std::vector<MapView> faces = cube_map_views(frame.view.origin, frame.view.near, side);
    *kept = std::move(earlier_cube);
    cube = kept->update(frame, {.name = capture_pass, .views = faces, .size = {side, side}, .flags = MASK_SOLID});
    if (frame.world.any_material(encloses_glass)) {
        glass_backs = rasterise_view(frame, capture_pass, MASK_GLASS | RASTER_SKIPS_FRONTS);
    }
}

Buffer<Hit> ScreenTracer::closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) {
    if (!cube.views) {
        capture();
    }
    const ScopeEnd plain = graph.without_features();
    const Buffer<uint> count = count_of(graph, queue);
    Buffer<Hit> hits = graph.transient<Hit>(queue.rays.count);
    const uint variant = (solids().views.count == 1 ? MARCH_ON_SCREEN : 0) | (glass_backs.views ? MARCH_TO_GLASS : 0);
    graph.compute(
        name, {shaders::rayless_march, variant}, Threads{queue.rays.count, queue.count},
        RaylessMarch{read(frame.world.geometry), read(solids()), read(glass_backs.views ? glass_backs : solids()),
                     read(cube), read(count), read(queue.rays), write(hits),
                     static_cast<uint>(frame.settings.screen_steps), frame.moment.frame + frame.moment.seed});
    return hits;
}

Buffer<uint> ScreenTracer::occlude(std::string_view name, const RayQueue& queue, uint if_met, uint if_clear) {
    FrameGraph& graph = frame.graph;
    const RasterMap& screen = solids();
    const ScopeEnd plain = graph.without_features();
    const Buffer<uint> count = count_of(graph, queue);
    Buffer<uint> answers = graph.transient<uint>(queue.rays.count);
    graph.compute(name, shaders::rayless_occlude, Threads{queue.rays.count, queue.count},
                  RaylessOcclude{read(screen), read(count), read(queue.rays), write(answers), if_met, if_clear,
                                 frame.moment.frame + frame.moment.seed});
    return answers;
}

Buffer<uint> ScreenTracer::occluded(FrameGraph& /*graph*/, std::string_view name, const RayQueue& queue) {
    return occlude(name, queue, 1, 0);
}

Buffer<uint> ScreenTracer::transmittance(FrameGraph& /*graph*/, std::string_view name, const RayQueue& queue) {
    return occlude(name, queue, 0, FULL_TRANSMITTANCE);
}

}  // namespace dapple
