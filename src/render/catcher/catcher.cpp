#include "render/catcher/catcher.h"

#include "render/catcher/passes.h"
#include "render/outputs/surface_data.h"
#include "render_shaders.h"

namespace dapple {

Picture catch_shadows(FrameGraph& graph, const DeviceScene& world, const Frame& frame, const Settings& settings,
                      const NodeLabels& labels, const Picture& picture) {
    std::vector<uint> flags;
    flags.reserve(world.geometry.instance_buffer.count);
    for (const Placement& placement : world.geometry.placements) {
        flags.push_back(labels.nodes[placement.node].catches_shadows ? 1 : 0);
    }
    flags.resize(world.geometry.instance_buffer.count);  // A landscape's instances come last
    const Buffer<uint> catches = graph.upload(flags);
    const auto count = static_cast<uint>(gpu::tiled_count(frame.size));
    const auto seed = static_cast<uint>(settings.seed);
    const Buffer<Caught> sums = graph.filled<Caught>(count);

    const ScopeEnd plain = graph.without_features();
    for (uint turn = 0; turn < static_cast<uint>(settings.catcher_samples); ++turn) {
        const RayQueue camera = pixel_rays(graph, world, frame, turn, seed);
        const Buffer<Hit> hits = world.tracer->closest(graph, "catcher.camera", camera);
        const RayQueue shadows{graph.transient<Ray>(2 * count)};
        const Buffer<float> offered = graph.transient<float>(2 * count);
        graph.set_features(world.features());
        graph.compute("catcher.aim", shaders::catcher_aim, Threads{count},
                      CatcherAim{read(world), read(catches), read(camera.rays), read(hits), write(shadows.rays),
                                 write(offered), write(sums), count, turn, seed});
        graph.set_features(0);
        const Buffer<uint> passed = world.tracer->transmittance(graph, "catcher.shadows", shadows);
        graph.compute("catcher.add", shaders::catcher_add, Threads{count},
                      CatcherAdd{read(offered), read(passed), write(sums), count});
    }
    Picture matte{frame.size, graph.transient<vec4>(frame.size.area())};
    graph.compute("catcher.matte", shaders::catcher_matte, frame.size,
                  CatcherMatte{read(sums), read(picture.pixels), write(matte.pixels), to_glm(frame.size),
                               static_cast<float>(settings.catcher_samples)});
    return matte;
}

}  // namespace dapple
