// How long the frames take that follow each kind of edit.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/log.h"
#include "dapple/renderer.h"

namespace dapple {
namespace {

constexpr std::string_view usage = "usage: bench_edits DEVICE SCENE WIDTH HEIGHT background|waiting";

double milliseconds_now() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Session {
public:
    explicit Session(std::span<char*> arguments)
        : scene(std::make_shared<Scene>(load_scene(arguments[1]))), renderer({.device = arguments[0]}) {
        frame.size = {static_cast<std::uint32_t>(std::stoul(arguments[2])),
                      static_cast<std::uint32_t>(std::stoul(arguments[3]))};
        const std::vector<Index> cameras = camera_nodes(*scene);
        frame.viewpoint =
            cameras.empty() ? framing_viewpoint(*scene, 0, frame.size) : viewpoint_of(*scene, cameras.front(), 0);
        renderer.set_scene(scene, settings);
        renderer.render(frame, settings);
        renderer.build_pipelines_in_background(std::string_view(arguments[4]) == "background");
    }

    /// Renders until what was changed is shown.
    void time(std::string_view change) {
        const double start = milliseconds_now();
        double longest = 0;
        double tasks = 0;
        int frames = 0;
        for (Drawn drawn = Drawn::nothing; drawn != Drawn::as_asked; ++frames) {
            const double before = milliseconds_now();
            drawn = renderer.render(frame, settings);
            double own = 0;
            for (const PassTime& task : renderer.statistics().tasks) {
                own += task.name == "wait for the device" || task.name == "submit" ? 0 : task.milliseconds;
            }
            tasks = std::max(tasks, own);
            longest = std::max(longest, milliseconds_now() - before);
        }
        fmt::print("{:28}{:8}{:14.1f}{:14.1f}{:14.2f}\n", change, frames, milliseconds_now() - start, longest, tasks);
    }

    std::shared_ptr<Scene> scene;
    Renderer renderer;
    Settings settings;
    Frame frame;
};

void run(std::span<char*> arguments) {
    if (arguments.size() != 5) {
        fail("{}", usage);
    }
    Session session(arguments);
    Renderer& renderer = session.renderer;
    const std::optional<SurfaceHit> picked = renderer.pick({0.5F, 0.75F});
    if (!picked) {
        fail("the camera sees nothing to edit below the middle of its picture");
    }
    fmt::print("{:28}{:>8}{:>14}{:>14}{:>14}\n", "ms", "frames", "until shown", "longest frame", "its CPU tasks");
    session.time("the second frame");
    session.time("nothing");

    Material material = session.scene->materials[picked->material];
    material.base_color[0] /= 2;
    renderer.set_material(picked->material, material);
    session.time("a colour");
    renderer.set_sun({0.5, 0.8, 0.3});
    session.time("the sun");
    for (const double height : {0.1, 0.2}) {
        renderer.set_transform(picked->node, NodeTransform{.translation = {0, height, 0}});
        session.time(height == 0.1 ? "an object's first move" : "its next move");
    }
    material.iridescence = 1;
    renderer.set_material(picked->material, material);
    session.time("a new kind of material");
    session.settings.gi_method = GiMethod::occlusion;
    session.time("a new effect");
}

}  // namespace
}  // namespace dapple

int main(int count, char** arguments) {
    try {
        dapple::run(std::span(arguments, count).subspan(1));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
