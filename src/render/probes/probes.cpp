#include "render/probes/probes.h"

#include "render/gather/gather.h"
#include "render/probes/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr int warm_up_rounds = 16;

template <typename T>
Buffer<T> zeroed(FrameGraph& graph, std::size_t count) {
    Buffer<T> buffer = graph.persistent<T>(count);
    graph.fill(buffer, 0);
    return buffer;
}

}  // namespace

ProbeTable read(const Probes& probes) {
    return {read(probes.grid), read(probes.updates), read(probes.faces), probes.resolution};
}

bool Probes::prepare(const Context& frame) {
    if (std::cmp_equal(resolution, frame.settings.probe_resolution)) {
        return false;
    }
    FrameGraph& graph = frame.graph;
    resolution = static_cast<uint>(frame.settings.probe_resolution);
    const std::size_t count = std::size_t{CASCADES} * resolution * resolution * resolution;
    grid = zeroed<ProbeGrid>(graph, 1);
    next_grid = zeroed<ProbeGrid>(graph, 1);
    is_fitted = false;
    keys = zeroed<uint>(graph, count);
    updates = zeroed<uint>(graph, count);
    asked_at = zeroed<uint>(graph, count);
    faces = zeroed<uvec2>(graph, count * PROBE_FACES);
    cursors.current = zeroed<uint>(graph, 2);
    return true;
}

Probes Probes::nowhere(FrameGraph& graph) {
    Probes probes;
    probes.resolution = CASCADES;
    probes.grid = graph.transient<ProbeGrid>(1);
    graph.update<ProbeGrid>(probes.grid, std::array{ProbeGrid{.center = vec3(1e18F), .finest_level = -32}});
    probes.updates = probes.asked_at = graph.filled<uint>(1);
    probes.faces = graph.filled<uvec2>(PROBE_FACES);
    return probes;
}

void Probes::fit(const Context& frame, const RayQueue& rays, const Buffer<Hit>& hits, bool is_first) {
    FrameGraph& graph = frame.graph;
    // One group of threads, which runs beside the next pass if it shares its timer.
    graph.compute("bounce.light", shaders::probes_fit, Threads{1},
                  ProbesFit{.count = read(rays.count),
                            .rays = read(rays.rays),
                            .hits = read(hits),
                            .grid = read(grid),
                            .next_grid = write(next_grid),
                            .camera = frame.view.origin,
                            .forward = frame.view.axes[2],
                            .resolution = resolution,
                            .is_first = is_first ? 1U : 0U});
    is_fitted = true;
    if (is_first) {
        sort(graph);  // Gives every slot its key, before any is asked for
    }
}

Buffer<uvec2> Probes::sort(FrameGraph& graph) {
    if (std::exchange(is_fitted, false)) {
        std::swap(grid, next_grid);
    }
    Buffer<uvec2> masks = graph.filled<uvec2>(divide_up<std::size_t>(keys.count, 32));
    graph.compute(
        "probes.schedule", shaders::probes_sort, Threads{keys.count},
        ProbesSort{read(grid), write(keys), write(updates), write(asked_at), write(masks), resolution, round});
    return masks;
}

void Probes::update(const Context& frame) {
    FrameGraph& graph = frame.graph;
    // Once the light has settled, updates only wear down the noise, and half as many do.
    const bool settled = !frame.changing && round > warm_up_rounds;
    const auto budget = static_cast<uint>(frame.settings.probe_budget) / (settled ? 2 : 1);
    const auto rays_per_probe = static_cast<uint>(frame.settings.probe_rays);
    ++round;

    const Buffer<uvec2> masks = sort(graph);
    const Buffer<uint> slots = graph.transient<uint>(budget);
    const RayQueue queue{graph.transient<Ray>(std::size_t{budget} * rays_per_probe), graph.transient<uint>(1)};
    cursors.advance(graph, 2);
    graph.compute("probes.schedule", shaders::probes_schedule, Threads{masks.count},
                  ProbesSchedule{read(masks), read(cursors.previous), write(cursors.current), write(slots),
                                 write(queue.count), static_cast<uint>(masks.count), budget, rays_per_probe});
    graph.compute("probes.aim", shaders::probes_aim, Threads{queue.rays.count},
                  ProbesAim{read(grid), read(slots), read(queue.count), write(queue.rays), resolution, rays_per_probe,
                            round + frame.moment.seed * 0x9E3779B9U});

    const Buffer<Hit> hits = frame.tracer.closest(graph, "probes.trace", queue);
    const Gathered gathered = gather(frame, *this, {}, queue, hits, {"probes.light", "probes.shadows"});

    graph.compute("probes.blend", shaders::probes_blend, Threads{budget},
                  ProbesBlend{read(gathered), read(queue.rays), read(slots), read(queue.count), write(updates),
                              write(faces), rays_per_probe, frame.changing ? 1U : 0U});
}

void Probes::follow(const Context& frame) {
    if (is_fitted) {
        const ScopeEnd aside = frame.graph.aside();
        update(frame);
    }
}

void Probes::warm_up(const Context& frame) {
    for (int turn = 0; turn < warm_up_rounds; ++turn) {
        update(frame);
    }
}

}  // namespace dapple
