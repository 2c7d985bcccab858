// Median milliseconds to render a 1920x1080 frame and read its picture. read_back.py does the same from Python.
//   bench_read_back DEVICE SCENE FRAMES
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "dapple/renderer.h"

int main(int argument_count, char** arguments) try {
    using namespace dapple;
    if (argument_count != 4 || std::stoi(arguments[3]) < 1) {
        fmt::print(stderr, "usage: bench_read_back DEVICE SCENE FRAMES\n");
        return 2;
    }
    const auto scene = std::make_shared<Scene>(load_scene(arguments[2]));
    Settings settings;
    for (const auto& [key, value] : scene->settings) {
        settings.set(key, value);
    }
    Renderer renderer({.device = arguments[1]});
    renderer.set_scene(scene, settings);
    const Index camera = camera_nodes(*scene).at(0);
    std::vector<double> times;
    for (int frame = 0; frame < std::stoi(arguments[3]); ++frame) {
        const auto start = std::chrono::steady_clock::now();
        const double time = frame / 60.0;
        renderer.render({{1920, 1080}, viewpoint_of(*scene, camera, time), time}, settings);
        renderer.outputs({.display = true});
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    fmt::print("{:.3f} ms from C++\n", times[times.size() / 2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
