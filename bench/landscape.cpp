// Counts a landscape's plants, and times how long its first camera takes to show a changed rule and a moved template.
#include <fmt/format.h>

#include <chrono>
#include <functional>
#include <numeric>

#include "dapple/error.h"
#include "dapple/landscape.h"
#include "dapple/renderer.h"

namespace dapple {
namespace {

void print_counts(const Scene& scene, double share) {
    const std::vector<double> counts = LandscapeSurvey(scene).count(share);
    for (std::size_t index = 0; index < counts.size(); ++index) {
        const Species& species = scene.landscape->species[index];
        std::size_t corners = 0;
        for (const Primitive& primitive : scene.meshes[species.meshes.front()].primitives) {
            corners += primitive.indices.size();
        }
        fmt::print("{:12}{:12.0f} of {:6} triangles\n", species.name, counts[index], corners / 3);
    }
    fmt::print("{:12}{:12.0f}\n", "all", std::accumulate(counts.begin(), counts.end(), 0.0));
}

void measure(const std::string& device, const std::filesystem::path& file, double share) {
    std::shared_ptr<Scene> scene = std::make_shared<Scene>(load_scene(file));
    print_counts(*scene, share);
    if (camera_nodes(*scene).empty()) {
        throw Error("the scene needs a camera");
    }
    Renderer renderer({.device = device});
    const Settings settings;
    const auto time = [&](std::string_view what, const std::function<void()>& change) {
        const auto start = std::chrono::steady_clock::now();
        change();
        renderer.render({{640, 360}, viewpoint_of(*scene, camera_nodes(*scene).front(), 0)}, settings);
        renderer.statistics();
        fmt::print("{:44}{:8.3f} s\n", what,
                   std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    };
    time("the first frame", [&] { renderer.set_scene(scene, settings); });
    time("a frame", [] {});
    time("a frame with every rule changed", [&] {
        Landscape landscape = *scene->landscape;
        for (PlacementRule& rule : landscape.rules) {
            rule.density *= 1.1F;
        }
        renderer.set_landscape(std::make_shared<Landscape>(landscape));
    });
    for (int move = 0; move < 2 && !scene->landscape->sites.empty(); ++move) {
        Double3 place = scene->nodes[camera_nodes(*scene).front()].translation;
        place[2] -= 60 + (10 * move);
        time("a frame with a template moved near the camera",
             [&] { renderer.set_transform(scene->landscape->sites.front().node, NodeTransform{place}); });
    }
    time("a frame with the file read again", [&] {
        scene = std::make_shared<Scene>(load_scene(file));
        renderer.set_scene(scene, settings);
    });
}

}  // namespace
}  // namespace dapple

int main(int count, char** arguments) {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    if (words.size() != 2 && words.size() != 3) {
        fmt::print(stderr, "Usage: bench_landscape DEVICE SCENE [SHARE OF THE SECTORS TO COUNT]\n");
        return 2;
    }
    try {
        dapple::measure(words[0], words[1], words.size() == 3 ? std::stod(words[2]) : 1);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
