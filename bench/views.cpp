// Unrelated views of a room a second, each with objects, lights and materials of its own, and their error.
//   bench_views DEVICE SCENE VIEWS CHECKED [KEY=VALUE[,KEY=VALUE...]]...
// The first CHECKED views are compared with the path tracer. Each further argument is one run's settings.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <ranges>
#include <string>

#include "base/math.h"
#include "dapple/build.h"
#include "dapple/compare.h"
#include "dapple/renderer.h"
#include "scene/pose.h"

namespace dapple {
namespace {

constexpr Size view_size{256, 256};
constexpr int changed_of_each = 8;
constexpr int truth_samples = 1024;

/// The smallest meshes' nodes would not show, so these are the ones nearest to a fifth of a metre across.
std::vector<Index> loose_objects(const Scene& scene) {
    const Pose pose = pose_at(scene, 0);
    std::vector<std::pair<double, Index>> ranked;
    for (Index index = 0; index < std::ssize(scene.nodes); ++index) {
        if (const Index mesh = scene.nodes[index].mesh; mesh != none) {
            WorldBounds bounds;
            for (const Float3& position : scene.meshes[mesh].primitives.front().positions) {
                bounds.grow(dvec3(pose.world_from_node[index] * dvec4(to_glm(position), 1)));
            }
            ranked.emplace_back(std::abs(std::log(length(bounds.extent()) / 0.2)), index);
        }
    }
    std::ranges::sort(ranked);
    return ranked | std::views::take(changed_of_each) | std::views::values | std::ranges::to<std::vector>();
}

std::vector<ViewRequest> random_views(const Scene& scene, Index lamp, int count) {
    std::mt19937 generator(1);
    const auto between = [&](float least, float most) {
        return std::uniform_real_distribution(least, most)(generator);
    };
    const auto offset = [&](float reach) {
        return dvec3{between(-reach, reach), between(-reach, reach) / 3, between(-reach, reach)};
    };
    const auto color = [&] { return Float3{between(0.1F, 0.9F), between(0.1F, 0.9F), between(0.1F, 0.9F)}; };
    const dmat4 camera = to_glm(viewpoint_of(scene, camera_nodes(scene).front(), 0).world_from_camera);
    const dvec3 middle = camera * dvec4(0, 0, -3, 1);
    const std::vector<Index> objects = loose_objects(scene);
    const Pose pose = pose_at(scene, 0);

    std::vector<ViewRequest> views(count);
    for (ViewRequest& view : views) {
        const dvec3 from = dvec3(camera * dvec4(0, 0, -0.6, 1)) + offset(0.5);
        view.frame = {view_size, look_at(to_array(from), to_array(middle + offset(1.5)), 0.9)};
        for (const Index node : objects) {
            const Index parent = scene.nodes[node].parent;
            const dmat4 moved = to_glm(translation_matrix(to_array(offset(0.1F)))) * pose.world_from_node[node];
            dmat4 local = parent == none ? moved : inverse(pose.world_from_node[parent]) * moved;
            local[0][3] = local[1][3] = local[2][3] = 0;
            local[3][3] = 1;
            view.transforms.emplace_back(node, to_array(local));
        }
        view.transforms.emplace_back(lamp, translation_matrix(to_array(middle + dvec3(0, 0.6, 0) + offset(0.7F))));
        view.lights.emplace_back(scene.nodes[lamp].light,
                                 Light{.color = color(), .intensity = between(0, 2), .radius = 0.05F});
        for (int changed = 0; changed < changed_of_each; ++changed) {
            const auto index = static_cast<Index>(generator() % scene.materials.size());
            Material material = scene.materials[index];
            std::ranges::copy(color(), material.base_color.begin());
            material.roughness = material.transmission > 0 ? material.roughness : between(0.1F, 1);
            view.materials.emplace_back(index, material);
        }
    }
    return views;
}

void run(std::span<char*> arguments) {
    const auto scene = std::make_shared<Scene>(load_scene(arguments[1]));
    const Index lamp = add_light(*scene, {});
    const std::vector<ViewRequest> views = random_views(*scene, lamp, std::stoi(arguments[2]));
    const auto checked = std::span(views).first(std::min<std::size_t>(std::stoi(arguments[3]), views.size()));
    Renderer renderer({.device = arguments[0]});
    renderer.set_scene(scene, {});
    const auto radiance_of = [&](std::span<const ViewRequest> these, const Settings& settings, const char* name) {
        std::vector<RadianceImage> pictures;
        renderer.render_views(these, settings, {.radiance = true}, [&](std::size_t index, Outputs outputs) {
            if (const char* folder = std::getenv("OUT"); folder != nullptr && index < 2) {
                write_image(fmt::format("{}/{}{}.exr", folder, name, index), outputs.radiance);
            }
            pictures.push_back(std::move(outputs.radiance));
        });
        return pictures;
    };
    Settings exact;
    exact.mode = Mode::reference;
    exact.reference_samples = truth_samples;
    const std::vector<RadianceImage> truths = radiance_of(checked, exact, "truth");

    for (const std::string_view changes : arguments.subspan(4)) {
        Settings settings;
        for (const auto part : changes | std::views::split(',')) {
            const std::string_view change(part);
            settings.set(change.substr(0, change.find('=')), change.substr(change.find('=') + 1));
        }
        fmt::print("{}:", changes);
        double psnr = 0;
        double least_psnr = infinity;
        double error = 0;
        double most_error = 0;
        for (const auto& [picture, truth] : std::views::zip(radiance_of(checked, settings, "view"), truths)) {
            const Comparison measured = compare_images(picture, truth);
            psnr += measured.psnr / static_cast<double>(truths.size());
            least_psnr = std::min(least_psnr, measured.psnr);
            error += 100 * measured.light_error.value_or(1) / static_cast<double>(truths.size());
            most_error = std::max(most_error, 100 * measured.light_error.value_or(1));
        }
        const OutputOptions wanted{.display = true, .depth = true, .ids = true};
        const auto discard = [](std::size_t /*index*/, const Outputs& /*outputs*/) {};
        renderer.render_views(std::span(views).first(1), settings, wanted, discard);  // Builds the pipelines
        const auto start = std::chrono::steady_clock::now();
        renderer.render_views(views, settings, wanted, discard);
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        fmt::print(
            " {:.1f} views a second; light error {:.1f}% (at worst {:.1f}%); PSNR {:.1f} dB (at worst {:.1f})\n  ms:",
            static_cast<double>(views.size()) / seconds, error, most_error, psnr, least_psnr);
        const FrameStatistics last = renderer.statistics();
        for (const std::vector<PassTime>* times : {&last.passes, &last.tasks}) {
            for (const PassTime& time : *times) {
                fmt::print(" {} {:.3f},", time.name, time.milliseconds);
            }
            fmt::print("\n  ");
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
}

}  // namespace
}  // namespace dapple

int main(int argument_count, char** arguments) try {
    if (argument_count < 6) {
        fmt::print(stderr, "usage: bench_views DEVICE SCENE VIEWS CHECKED KEY=VALUE[,KEY=VALUE...]...\n");
        return 2;
    }
    dapple::run({arguments + 1, arguments + argument_count});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
