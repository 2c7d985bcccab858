#include "trace/tracer.h"

#include <algorithm>

#include "base/log.h"
#include "trace/backend.h"
#include "trace/compute/shape_trees.h"
#include "trace/count_rays.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

constexpr uint translucent = WORLD_GLASS | WORLD_BLENDED;
constexpr uint only_for_walks = WORLD_GLASS | WORLD_ABSORPTION | WORLD_TINT_TEXTURES;

void count_rays(FrameGraph& graph, std::string_view name, const RayQueue& queue, const World& world) {
    if (const gpu::Tally tally = graph.ray_tally(name); tally.words) {
        graph.compute("count_rays", shaders::count_rays, Threads{COUNTED_RAYS},
                      CountRays{read(queue.rays), read(queue.count ? queue.count : world.unlimited_count),
                                write(tally.words), tally.index, static_cast<uint>(queue.rays.count)});
    }
}

/// Puts the three questions to a backend.
class WorldTracer final : public Tracer {
public:
    WorldTracer(FrameGraph& graph, const Geometry& geometry, TracerKind kind)
        : world(graph, geometry), backend(make_backend(graph, kind)), facts(world.statistics()) {
        facts.tracer = kind;
    }

    void plan_update() override { backend->plan_update(); }

    void update(FrameGraph& graph) override {
        if (!world.moving.empty() || world.geometry.crowd || backend->follows_fixed_objects()) {
            backend->update(graph);
        }
    }

    [[nodiscard]] bool can_follow(uint instance) const override {
        return backend->follows_fixed_objects() && !world.is_merged[instance];
    }

    void retint(FrameGraph& graph) override { world.retint(graph); }

    [[nodiscard]] WorldStatistics statistics() const override {
        WorldStatistics counts = facts;
        if (const Crowd* crowd = world.geometry.crowd.get()) {
            counts.instances += crowd->member_count;
            counts.fixed_objects += crowd->member_count;
        }
        return counts;
    }

    Buffer<Hit> closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        const Request request{name, queue, FIND_CLOSEST | (world.contents & ~only_for_walks),
                              graph.transient<Hit>(queue.rays.count)};
        trace(graph, request);
        return request.hits;
    }

    Buffer<uint> steps(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        const Request request{name, queue, FIND_CLOSEST | COUNT_STEPS | (world.contents & ~only_for_walks),
                              graph.transient<Hit>(queue.rays.count), graph.filled<uint>(queue.rays.count)};
        trace(graph, request);
        return request.answers;
    }

    Buffer<uint> occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        const Request request = occlusion(graph, name, queue);
        trace(graph, request);
        return request.answers;
    }

    Buffer<uint> transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) override {
        Request request = occlusion(graph, name, queue);
        request.variant &= ~WORLD_BLENDED;
        request.kept_flags = ~MASK_ALL | MASK_SOLID;
        request.if_met = 0;
        request.if_clear = FULL_TRANSMITTANCE;
        trace(graph, request);
        if ((world.contents & translucent) != 0) {
            request.variant = WALK_THROUGH | world.contents;
            request.kept_flags = ~MASK_SOLID;
            trace(graph, request);
        }
        return request.answers;
    }

private:
    void trace(FrameGraph& graph, const Request& request) {
        const ScopeEnd plain = graph.without_features();
        if ((request.variant & QUESTION_BITS) != WALK_THROUGH) {
            count_rays(graph, request.name, request.queue, world);
        }
        backend->trace(graph, request);
    }

    std::unique_ptr<Backend> make_backend(FrameGraph& graph, TracerKind kind) const {
        if (kind == TracerKind::compute) {
            return make_compute_backend(graph, world);
        }
        return kind == TracerKind::embree ? make_embree_backend(graph, world) : make_driver_backend(graph, world, kind);
    }

    Request occlusion(FrameGraph& graph, std::string_view name, const RayQueue& queue) const {
        return {.name = name,
                .queue = queue,
                .variant = FIND_ANY | (world.contents & ~only_for_walks),
                .answers = graph.transient<uint>(queue.rays.count)};
    }

    World world;
    std::unique_ptr<Backend> backend;
    WorldStatistics facts;
};

}  // namespace

Job Request::job(const World& world, Side side) const {
    return {.world = world.table(side),
            .rays = read(queue.rays, side),
            .count = read(queue.count ? queue.count : world.unlimited_count, side),
            .hits = write(hits, side),
            .answers = write(answers, side),
            .capacity = static_cast<uint>(queue.rays.count),
            .kept_flags = kept_flags,
            .if_met = if_met,
            .if_clear = if_clear};
}

}  // namespace dapple::trace

namespace dapple {

std::size_t prepare_tracer(FrameGraph& graph, const Geometry& geometry, const std::filesystem::path& folder) {
    return trace::prepare_shape_trees(trace::World(graph, geometry), folder);
}

void prepare_tracer_pipelines(FrameGraph& graph) {
    const ScopeEnd plain = graph.without_features();
    graph.prepare(shaders::count_rays);
    graph.prepare(shaders::compute_refit);
    graph.prepare(shaders::decode_blocks);
}

void require_tracer(const DeviceInfo& device, TracerKind kind) {
    if (kind != TracerKind::automatic && !std::ranges::contains(device.tracers, kind)) {
        fail("{} cannot run that tracer: use --tracer auto, or one that `dapple devices` lists for it", device.name);
    }
}

std::unique_ptr<Tracer> make_tracer(FrameGraph& graph, const Geometry& geometry, TracerKind kind) {
    const DeviceInfo& device = graph.device().info();
    require_tracer(device, kind);
    kind = kind == TracerKind::automatic ? device.tracers.front() : kind;
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::ray_tracing);
    return std::make_unique<trace::WorldTracer>(graph, geometry, kind);
}

}  // namespace dapple
