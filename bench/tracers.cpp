// Times every tracer of a device on one scene: how long until it is ready, and how many rays it answers.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>

#include "base/log.h"
#include "forest.h"
#include "trace/benchmark.h"
#include "trace/tracer.h"

namespace dapple {
namespace {

constexpr std::string_view usage =
    "usage: bench_tracers DEVICE SCENE|leaves|cards [WIDTH HEIGHT  FROM_X FROM_Y FROM_Z  AT_X AT_Y AT_Z  DEGREES]\n"
    "With a view it times rays, and otherwise loading.";
constexpr std::array tracer_names{"auto", "compute", "query", "pipeline", "embree"};

class Stopwatch {
public:
    void report(std::string_view what) {
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
        fmt::print("{:<10}{:6.2f} s,{:6.2f} s of processor time\n", what, elapsed.count(),
                   static_cast<double>(std::clock() - processor_started) / CLOCKS_PER_SEC);
        *this = {};
    }

private:
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
    std::clock_t processor_started = std::clock();
};

Scene scene_named(std::string_view name) {
    if (name == "leaves" || name == "cards") {
        return forest(name == "leaves" ? Foliage::leaves : Foliage::cards);
    }
    return load_scene(name);
}

void time_rays(FrameGraph& graph, const Geometry& geometry, std::span<char*> view) {
    const auto number = [&](std::size_t index) { return std::stod(view[index]); };
    const Viewpoint viewpoint =
        look_at({number(2), number(3), number(4)}, {number(5), number(6), number(7)}, glm::radians(number(8)));
    fmt::print("Million rays a second on {}\n{:<10}{:>9}{:>9}{:>9}\n", graph.device().info().name, "", "camera",
               "diffuse", "shadow");
    for (const TracerSpeed& speed :
         time_tracers(graph, geometry, viewpoint, {static_cast<uint>(number(0)), static_cast<uint>(number(1))})) {
        fmt::print("{:<10}{:9.1f}{:9.1f}{:9.1f}\n", tracer_names.at(static_cast<std::size_t>(speed.tracer)),
                   speed.camera_rays_per_second / 1e6, speed.diffuse_rays_per_second / 1e6,
                   speed.shadow_rays_per_second / 1e6);
    }
}

void run(std::span<char*> arguments) {
    if (arguments.size() != 2 && arguments.size() != 11) {
        fail("{}", usage);
    }
    gpu::Device device({.device = arguments[0]});
    FrameGraph graph(device);
    Stopwatch stopwatch;
    const Scene scene = scene_named(arguments[1]);
    const Geometry geometry(graph, scene, pose_at(scene, 0), dvec3(0));
    graph.wait();
    if (arguments.size() > 2) {
        time_rays(graph, geometry, arguments.subspan(2));
        return;
    }
    stopwatch.report("scene");
    for (const TracerKind kind : {TracerKind::embree, TracerKind::compute}) {
        if (std::ranges::contains(device.info().tracers, kind)) {
            const std::unique_ptr<Tracer> tracer = make_tracer(graph, geometry, kind);
            graph.wait();
            stopwatch.report(tracer_names.at(static_cast<std::size_t>(kind)));
        }
    }
}

}  // namespace
}  // namespace dapple

int main(int count, char** arguments) {
    try {
        dapple::run(std::span(arguments, count).subspan(1));
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return 1;
    }
}
