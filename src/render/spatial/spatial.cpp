#include "render/spatial/spatial.h"

#include <numeric>

#include "render/spatial/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

Picture new_picture(FrameGraph& graph, Size size) {
    return {size, graph.transient<vec4>(size.area())};
}

SamplePattern pattern_of(uint count) {
    // A stride near the square root spreads the points most evenly; one that shares a factor would repeat rows.
    auto stride = static_cast<uint>(std::lround(std::sqrt(count)));
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    return {count, stride};
}

Picture resize_along(FrameGraph& graph, const Picture& picture, Size size, uint axis) {
    if (size == picture.size) {
        return picture;
    }
    Picture resized = new_picture(graph, size);
    graph.compute("resize", {shaders::spatial_resize, axis}, size,
                  SpatialResize{read(picture.pixels), write(resized.pixels), to_glm(picture.size), to_glm(size)});
    return resized;
}

}  // namespace

Picture sampled_picture(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color) {
    Picture picture = new_picture(frame.graph, frame.sampling.size);
    frame.graph.compute("compose", shaders::spatial_unpack, picture.size,
                        SpatialUnpack{read(color), read(gbuffer.coverage), write(picture.pixels), frame.view.size});
    return picture;
}

Picture multisampled_picture(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting,
                             const Buffer<uvec2>& color) {
    constexpr std::string_view name = "multisample";
    FrameGraph& graph = frame.graph;
    const Picture centers = sampled_picture(frame, gbuffer, color);
    const SamplePattern pattern = pattern_of(static_cast<uint>(frame.settings.aa_samples));
    const RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(centers.size) * pattern.count),
                         .coherent = true};
    graph.compute(name, shaders::spatial_aim, Threads{queue.rays.count},
                  SpatialAim{write(queue.rays), frame.view, pattern, gbuffer.camera_flags});

    const Buffer<Hit> hits = frame.world.tracer->closest(graph, "multisample.trace", queue);

    Picture picture = new_picture(graph, centers.size);
    graph.compute(
        name, {shaders::spatial_multisample, parts_of(frame.settings.view)}, picture.size,
        SpatialMultisample{read(frame.world), read(gbuffer), read(lighting, frame.world), read(lighting.media),
                           read(gbuffer.camera_hits), read(queue.rays), read(hits), read(centers.pixels),
                           write(picture.pixels), frame.view, pattern.count, gbuffer.coverage ? 1U : 0U});
    return picture;
}

Picture smooth_edges(FrameGraph& graph, const Picture& picture) {
    constexpr std::string_view name = "morphological";
    const uvec2 size = to_glm(picture.size);
    const Buffer<uint> edges = graph.transient<uint>(picture.size.area());
    graph.compute(name, shaders::spatial_edges, picture.size, SpatialEdges{read(picture.pixels), write(edges), size});
    const Buffer<uint> areas = graph.transient<uint>(picture.size.area());
    graph.compute(name, shaders::spatial_areas, picture.size, SpatialAreas{read(edges), write(areas), size});
    Picture blended = new_picture(graph, picture.size);
    graph.compute(name, shaders::spatial_blend, picture.size,
                  SpatialBlend{read(picture.pixels), read(areas), write(blended.pixels), size});
    return blended;
}

Picture resize(FrameGraph& graph, const Picture& picture, Size size) {
    graph.prepare({shaders::spatial_resize, 0});  // Dynamic resolution may need them later
    graph.prepare({shaders::spatial_resize, 1});
    return resize_along(graph, resize_along(graph, picture, {size.width, picture.size.height}, 0), size, 1);
}

}  // namespace dapple
