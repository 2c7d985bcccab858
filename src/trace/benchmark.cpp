#include "trace/benchmark.h"

#include <algorithm>
#include <chrono>

#include "trace/benchmark_rays.h"
#include "trace/tracer.h"
#include "trace_shaders.h"

namespace dapple {
namespace {

constexpr std::string_view timed_pass = "trace.timed";
constexpr std::size_t fewest_runs = 3;
constexpr std::size_t most_runs = 31;
constexpr double enough_milliseconds = 100;
constexpr std::chrono::milliseconds warming_up(
    700);  // A GPU that has idled runs several times slower for half a second

std::vector<Ray> camera_rays(const Viewpoint& viewpoint, const dvec3& world_origin, Size size) {
    const dmat4 world_from_camera = to_glm(viewpoint.world_from_camera);
    const bool perspective = viewpoint.camera.projection != Projection::orthographic;
    const double half_height = perspective ? std::tan(viewpoint.camera.vertical_fov / 2) : viewpoint.camera.half_height;
    const uint tiles_across = divide_up(size.width, TILE_SIDE);
    std::vector<Ray> rays(gpu::tiled_count(size));
    for (uint index = 0; index < rays.size(); ++index) {
        const uint tile = index / (TILE_SIDE * TILE_SIDE);
        const uvec2 pixel = uvec2(tile % tiles_across, tile / tiles_across) * TILE_SIDE +
                            uvec2(index % TILE_SIDE, index / TILE_SIDE % TILE_SIDE);
        const dvec2 film =
            (2.0 * dvec2(pixel) + 1.0 - dvec2(to_glm(size))) * dvec2(1, -1) * (half_height / size.height);
        const dvec3 origin(world_from_camera * dvec4(perspective ? dvec2(0) : film, 0, 1));
        const dvec3 direction(world_from_camera * dvec4(perspective ? film : dvec2(0), -1, 0));
        rays[index] = {origin - world_origin, all(lessThan(pixel, to_glm(size))) ? UNLIMITED_REACH : 0,
                       normalize(direction), MASK_ALL | RAY_SKIPS_BACKS | (index << RAY_SEED_SHIFT)};
    }
    return rays;
}

/// The median of several runs, after some that build the pipelines and bring the device up to speed.
double seconds_for(FrameGraph& graph, const std::function<void()>& trace) {
    const auto run = [&] {
        graph.begin_frame();
        trace();
        const std::vector<PassTime> passes = graph.pass_times();
        return std::ranges::find(passes, timed_pass, &PassTime::name)->milliseconds;
    };
    run();
    const auto warm = std::chrono::steady_clock::now() + warming_up;
    while (!graph.device().capabilities().host_memory && std::chrono::steady_clock::now() < warm) {
        run();
    }
    std::vector<double> times;
    for (double total = 0; times.size() < fewest_runs || (times.size() < most_runs && total < enough_milliseconds);) {
        total += times.emplace_back(run());
    }
    std::ranges::sort(times);
    return times[times.size() / 2] / 1000;
}

}  // namespace

std::vector<TracerSpeed> time_tracers(FrameGraph& graph, const Geometry& geometry, const Viewpoint& viewpoint,
                                      Size size) {
    const RayQueue camera{.rays = graph.upload(camera_rays(viewpoint, geometry.origin, size)), .coherent = true};
    const RayQueue diffuse{.rays = graph.persistent<Ray>(camera.rays.count)};
    const RayQueue shadow{.rays = graph.persistent<Ray>(camera.rays.count), .coherent = true};
    double hit_count = 0;
    std::vector<TracerSpeed> speeds;
    for (const TracerKind kind : graph.device().info().tracers) {
        const std::unique_ptr<Tracer> tracer = make_tracer(graph, geometry, kind);
        if (speeds.empty()) {
            const Buffer<Hit> hits = tracer->closest(graph, "trace.aim", camera);
            graph.compute(
                "trace.aim", shaders::benchmark_rays, Threads{hits.count},
                BenchmarkRays{read(geometry), read(camera.rays), read(hits), write(diffuse.rays), write(shadow.rays),
                              normalize(to_glm(Environment().toward_sun)), static_cast<uint>(hits.count)});
            hit_count = static_cast<double>(
                std::ranges::count_if(graph.download(hits), [](const Hit& hit) { return hit.instance != ABSENT; }));
        }
        const auto pixel_count = static_cast<double>(size.area());
        speeds.push_back({kind, pixel_count / seconds_for(graph, [&] { tracer->closest(graph, timed_pass, camera); }),
                          hit_count / seconds_for(graph, [&] { tracer->closest(graph, timed_pass, diffuse); }),
                          hit_count / seconds_for(graph, [&] { tracer->occluded(graph, timed_pass, shadow); })});
    }
    return speeds;
}

}  // namespace dapple
