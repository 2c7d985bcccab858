#include "trace/tracer.h"

#include <algorithm>

#include "base/log.h"
#include "trace/backend.h"

namespace dapple {
namespace {

constexpr uint translucent = WORLD_GLASS | WORLD_BLENDED;
constexpr uint only_for_walks = WORLD_GLASS | WORLD_ABSORPTION | WORLD_TINT_TEXTURES;

/// Puts the three questions to a backend.
class WorldTracer final : public Tracer {
public:
    WorldTracer(FrameGraph& graph, const Geometry& geometry, TracerKind kind)
        : world(
              graph, geometry,
              kind == TracerKind::query || kind == TracerKind::pipeline ? Sidedness::by_shape : Sidedness::by_triangle),
          side(kind == TracerKind::embree ? Side::host : Side::device),
          backend(make_backend(graph, kind)) {}

    void update(FrameGraph& graph) override {
        if (!world.moving.empty()) {
            backend->update(graph);
        }
    }

    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        Buffer<Hit> hits = graph.transient<Hit>(queue.rays.count);
        ask(graph, name, queue, FIND_CLOSEST | (world.contents & ~only_for_walks),
            {.hits = write(hits, side), .kept_flags = ~0U});
        return hits;
    }

    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        Buffer<uint> answers = graph.transient<uint>(queue.rays.count);
        ask(graph, name, queue, FIND_ANY | (world.contents & ~only_for_walks),
            {.answers = write(answers, side), .kept_flags = ~0U, .if_met = 1, .if_clear = 0});
        return answers;
    }

    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        Buffer<uint> answers = graph.transient<uint>(queue.rays.count);
        ask(graph, name, queue, FIND_ANY | (world.contents & ~(only_for_walks | WORLD_BLENDED)),
            {.answers = write(answers, side),
             .kept_flags = ~MASK_ALL | MASK_SOLID,
             .if_met = 0,
             .if_clear = FULL_TRANSMITTANCE});
        if ((world.contents & translucent) != 0) {
            ask(graph, name, queue, WALK_THROUGH | world.contents,
                {.answers = write(answers, side), .kept_flags = ~MASK_SOLID});
        }
        return answers;
    }

private:
    std::unique_ptr<Backend> make_backend(FrameGraph& graph, TracerKind kind) const {
        if (kind != TracerKind::embree) {
            fail("only the embree tracer is built in");
        }
        return make_embree_backend(graph, world);
    }

    void ask(FrameGraph& graph, std::string_view name, const RayQueue& queue, uint variant, Job job) {
        job.world = world.table(side);
        job.rays = read(queue.rays, side);
        job.count = read(queue.count, side);
        job.capacity = static_cast<uint>(queue.rays.count);
        backend->trace(graph, name, queue, variant, job);
    }

    World world;
    Side side;
    std::unique_ptr<Backend> backend;
};

}  // namespace

std::unique_ptr<Tracer> make_tracer(FrameGraph& graph, const Geometry& geometry, TracerKind kind) {
    const DeviceInfo& device = graph.device().info();
    if (kind == TracerKind::automatic) {
        kind = device.tracers.front();
    }
    if (!std::ranges::contains(device.tracers, kind)) {
        fail("{} cannot run that tracer: use --tracer auto, or one that `dapple devices` lists for it", device.name);
    }
    return std::make_unique<WorldTracer>(graph, geometry, kind);
}

}  // namespace dapple
