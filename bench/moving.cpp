// The host's time for a frame in which some of a scene's instances move.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>

#include "base/log.h"
#include "dapple/renderer.h"

namespace dapple {
namespace {

constexpr std::string_view usage = "usage: bench_moving DEVICE INSTANCES MOVING animated|edited|different [FRAMES]";
constexpr int unmeasured_frames = 4;
constexpr double frame_seconds = 1.0 / 60;
constexpr double spacing = 4;  // Metres between neighbours
constexpr double speed = 4;    // Metres a second, at most, along each axis

double milliseconds_now() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Primitive octahedron() {
    return {.positions = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
            .indices = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5},
            .material = 0};
}

/// A field of instances, each of which has a heading of its own and spins as it goes.
class Swarm {
public:
    Swarm(std::size_t instances, std::size_t moving_count) : moving(moving_count) {
        scene->materials.emplace_back();
        scene->meshes.push_back({.primitives = {octahedron()}});
        std::mt19937 random(1);
        std::uniform_real_distribution<double> unit(-1, 1);
        const double half_side = spacing * std::sqrt(static_cast<double>(instances)) / 2;
        for (std::size_t index = 0; index < instances; ++index) {
            starts.push_back({half_side * unit(random), 2 * unit(random), half_side * unit(random)});
            velocities.push_back({speed * unit(random), 0, speed * unit(random)});
            scene->nodes.push_back({.translation = starts.back(), .mesh = 0});
        }
    }

    /// They are spread through the list of nodes. Each round has others.
    [[nodiscard]] Index mover(std::size_t number, std::size_t round) const {
        return static_cast<Index>(((number * starts.size() / moving) + round) % starts.size());
    }

    [[nodiscard]] NodeTransform at(Index node, double time) const {
        const Double3& start = starts[node];
        const Double3& velocity = velocities[node];
        return {.translation = {start[0] + (time * velocity[0]), start[1], start[2] + (time * velocity[2])},
                .rotation = {0, std::sin(time / 2), 0, std::cos(time / 2)}};
    }

    void animate(int seconds) {
        Animation& animation = scene->animations.emplace_back(Animation{.playing = true});
        for (std::size_t number = 0; number < moving; ++number) {
            AnimationChannel path{.node = mover(number, 0), .property = AnimatedProperty::translation};
            AnimationChannel spin{.node = path.node, .property = AnimatedProperty::rotation};
            for (int second = 0; second <= seconds; ++second) {
                path.times.push_back(second);
                path.values.append_range(at(path.node, second).translation);
                spin.values.append_range(at(path.node, second).rotation);
            }
            spin.times = path.times;
            animation.channels.push_back(std::move(path));
            animation.channels.push_back(std::move(spin));
        }
    }

    std::shared_ptr<Scene> scene = std::make_shared<Scene>();
    std::size_t moving;

private:
    std::vector<Double3> starts;
    std::vector<Double3> velocities;
};

void print_row(std::string_view name, std::vector<double> times) {
    std::ranges::sort(times);
    fmt::print("{:24}{:10.3f}{:10.3f}\n", name, times[times.size() / 2], times[times.size() * 99 / 100]);
}

void run(std::span<char*> arguments) {
    const std::string_view way = arguments.size() == 4 || arguments.size() == 5 ? arguments[3] : "";
    if (way != "animated" && way != "edited" && way != "different") {
        fail("{}", usage);
    }
    const int instances = std::stoi(arguments[1]);
    const int moving = std::stoi(arguments[2]);
    const int frames = arguments.size() == 5 ? std::stoi(arguments[4]) : 600;
    if (moving < 1 || moving > instances || frames < 1) {
        fail("MOVING must be from 1 to INSTANCES, and FRAMES at least 1\n{}", usage);
    }
    Swarm swarm(instances, moving);
    if (way == "animated") {
        swarm.animate(static_cast<int>((unmeasured_frames + frames) * frame_seconds) + 1);
    }
    Renderer renderer({.device = arguments[0]});
    Settings settings;
    settings.tracer = TracerKind::compute;
    // The host lists the same passes at any size.
    Frame frame{.size = {16, 16}};
    frame.viewpoint.world_from_camera[13] = 6;
    renderer.set_scene(swarm.scene, settings);

    std::map<std::string, std::vector<double>> tasks;
    std::vector<double> motion;
    std::vector<double> totals;
    for (int number = 0; number < unmeasured_frames + frames; ++number) {
        frame.time = number * frame_seconds;
        const double start = milliseconds_now();
        for (std::size_t mover = 0; way != "animated" && mover < swarm.moving; ++mover) {
            const Index node = swarm.mover(mover, way == "different" ? number : 0);
            renderer.set_transform(node, swarm.at(node, frame.time));
        }
        const double editing = milliseconds_now() - start;
        renderer.render(frame, settings);
        std::vector<PassTime> times = renderer.statistics().tasks;
        if (number < unmeasured_frames) {
            continue;
        }
        times.push_back({"set_transform", editing});
        std::erase_if(times, [](const PassTime& task) { return task.name == "wait for the device"; });
        motion.push_back(0);
        totals.push_back(0);
        for (const auto& [name, milliseconds] : times) {
            tasks[name].push_back(milliseconds);
            motion.back() += name == "list passes" || name == "submit" ? 0 : milliseconds;
            totals.back() += milliseconds;
        }
    }
    fmt::print("{} of {} instances, {}, on {}\n", moving, instances, way, renderer.device().name);
    fmt::print("{:24}{:>10}{:>10}\n", "ms", "median", "99%");
    for (const auto& [name, times] : tasks) {
        print_row(name, times);
    }
    print_row("following the motion", motion);
    print_row("all host time", totals);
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
