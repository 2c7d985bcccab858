#include "render/coarse/distant.h"

#include "render/coarse/passes.h"
#include "render/reference/path_tracer.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Diffuse rays average hundreds of texels, so each needs few paths.
constexpr uint capture_side = 32;
constexpr int capture_samples = 16;

class RangedTracer final : public Tracer {
public:
    RangedTracer(const DeviceScene& whole, const DeviceScene& part, const Bounds& box)
        : detailed(&whole), near(&part), cube(box) {}

    /// Each world updates its own tracer.
    void update(FrameGraph& /*graph*/) override {}

    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return near->tracer->closest(graph, name, queue);
    }

    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        return near->tracer->occluded(graph, name, queue);
    }

    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        const std::size_t capacity = queue.rays.count;
        const Buffer<uint> count = queue.count ? queue.count : graph.filled<uint>(1, static_cast<uint>(capacity));
        Buffer<uint> shares = near->tracer->transmittance(graph, name, queue);
        const RayQueue further{graph.transient<Ray>(capacity), queue.count};
        graph.compute(
            name, shaders::coarse_beyond, Threads{capacity},
            CoarseBeyond{read(count), read(queue.rays), read(shares), write(further.rays), cube.lower, cube.upper});
        const Buffer<uint> further_shares = detailed->tracer->transmittance(graph, name, further);
        graph.compute(name, shaders::coarse_join, Threads{capacity},
                      CoarseJoin{read(count), read(further_shares), write(shares)});
        return shares;
    }

private:
    const DeviceScene* detailed;
    const DeviceScene* near;
    Bounds cube;
};

}  // namespace

void capture_distant_scene(FrameGraph& graph, DeviceScene& detailed, Lights& near, const WorldBounds& cube,
                           const Settings& settings) {
    // Without the camera's lens and shutter.
    const Settings few_paths{
        .seed = settings.seed, .reference_samples = capture_samples, .refracted_caustics = settings.refracted_caustics};
    graph.set_features(detailed.features());
    std::vector<vec4> texels;
    for (int face = 0; face < 6; ++face) {
        const auto axis = [&](int after) { return dmat4(1)[(face / 2 + after) % 3]; };
        const dmat4 world_from_camera(axis(1), axis(2), face % 2 == 0 ? axis(0) : -axis(0), dvec4(cube.center(), 1));
        const Frame frame{.size = {capture_side, capture_side},
                          .viewpoint = {{.vertical_fov = std::numbers::pi / 2, .near = cube.extent().x / 2},
                                        to_array(world_from_camera)},
                          .background = Background{.transparent = true}};
        // Light samples reach every emitter, however far, so the capture must not
        // show them a second time.
        texels.append_range(
            graph.download(path_trace(graph, detailed, frame, few_paths, {}, VIEW_HIDES_EMITTERS).pixels));
    }
    near.set_distant_scene(graph.upload(texels), capture_side);
}

std::unique_ptr<Tracer> make_ranged_tracer(const DeviceScene& detailed, const DeviceScene& near,
                                           const WorldBounds& cube) {
    const dvec3 origin = near.geometry.origin;
    return std::make_unique<RangedTracer>(detailed, near, Bounds{cube.lower - origin, cube.upper - origin});
}

}  // namespace dapple
