#include "render/outputs/surface_data.h"

#include "render/calibrated/calibrated.h"
#include "render/outputs/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

template <typename T>
Buffer<T> transient_if(bool wanted, FrameGraph& graph, Size size) {
    return wanted ? graph.transient<T>(size.area()) : Buffer<T>();
}

}  // namespace

RayQueue pixel_rays(FrameGraph& graph, const DeviceScene& world, const Frame& frame, uint turn, uint seed) {
    const ScopeEnd plain = graph.without_features();
    const Frame pinhole = pinhole_frame(frame);
    RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(frame.size)), .coherent = true};
    graph.compute("outputs.aim", shaders::outputs_aim, frame.size,
                  OutputsAim{write(queue.rays), view_of(pinhole, pinhole.size, world.geometry.origin), lens_of(pinhole),
                             turn, seed});
    return queue;
}

SurfaceData surface_data(FrameGraph& graph, const DeviceScene& world, const Frame& frame, const Frame& earlier,
                         const OutputOptions& options) {
    const RayQueue queue = pixel_rays(graph, world, frame);
    const Buffer<Hit> hits = world.tracer->closest(graph, "outputs.trace", queue);
    SurfaceData data{
        transient_if<float>(options.depth, graph, frame.size), transient_if<vec3>(options.normal, graph, frame.size),
        transient_if<vec3>(options.albedo, graph, frame.size), transient_if<vec2>(options.motion, graph, frame.size),
        transient_if<uint>(options.ids, graph, frame.size)};

    const uint variant = (options.normal || options.albedo ? OUTPUTS_SHADE : 0) | (options.motion ? OUTPUTS_MOTION : 0);
    const ScopeEnd restore = graph.without_features();
    graph.set_features((variant & OUTPUTS_SHADE) != 0 ? world.features() : 0);
    const Geometry& geometry = world.geometry;
    const Frame now = pinhole_frame(frame);
    const Frame then = pinhole_frame(earlier);
    graph.compute("outputs.resolve", {shaders::outputs_resolve, variant}, frame.size,
                  OutputsResolve{.world = read(world),
                                 .previous_transforms = read(geometry.previous_transforms),
                                 .rays = read(queue.rays),
                                 .hits = read(hits),
                                 .depth = write(data.depth),
                                 .normal = write(data.normal),
                                 .albedo = write(data.albedo),
                                 .motion = write(data.motion),
                                 .instance = write(data.instance),
                                 .view = view_of(now, now.size, geometry.origin),
                                 .previous_view = view_of(then, then.size, geometry.origin),
                                 .lens = lens_of(now),
                                 .previous_lens = lens_of(then),
                                 .first_moving = frame.cut ? ABSENT : static_cast<uint>(geometry.first_moving),
                                 .node_instances = static_cast<uint>(geometry.placements.size())});
    return data;
}

}  // namespace dapple
