// The error and the time of one view under several settings.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <ranges>

#include "base/math.h"
#include "dapple/compare.h"
#include "dapple/renderer.h"

namespace dapple {
namespace {

constexpr std::string_view usage = R"(usage: bench_methods DEVICE SCENE WIDTH HEIGHT FRAMES FOLDER CASE...
A case is a list of KEY=VALUE settings between commas. `truth` among them makes it what later cases are compared with,
and `moving` brings the camera to its place from the side, 2 cm in each frame. Each case leaves NUMBER.jpg in FOLDER,
unless that is `-`.)";

constexpr double metres_per_frame = 0.02;
constexpr float pixel_tolerance = 0.02F;
constexpr double least_listed_share = 0.002;

struct Case {
    Settings settings;
    bool is_truth = false;
    bool moves = false;
};

Case parse_case(std::string_view text, const Scene& scene) {
    Case parsed;
    for (const auto& [key, value] : scene.settings) {
        parsed.settings.set(key, value);
    }
    for (const auto part : std::views::split(text, ',')) {
        const std::string_view word(part);
        parsed.is_truth |= word == "truth";
        parsed.moves |= word == "moving";
        if (word != "truth" && word != "moving") {
            parsed.settings.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        }
    }
    return parsed;
}

double share_of_like_pixels(const RadianceImage& image, const RadianceImage& truth) {
    const auto are_alike = [](const auto& pair) {
        const vec4 wanted = to_glm(std::get<1>(pair));
        return glm::all(
            glm::lessThanEqual(glm::abs(to_glm(std::get<0>(pair)) - wanted), wanted * pixel_tolerance + 1e-3F));
    };
    return static_cast<double>(std::ranges::count_if(std::views::zip(image.pixels, truth.pixels), are_alike)) /
           static_cast<double>(truth.pixels.size());
}

/// The frame of median time among the last quarter.
FrameStatistics render_case(Renderer& renderer, const Frame& last, const Case& wanted, int frames) {
    std::vector<FrameStatistics> timed;
    frames = wanted.settings.mode == Mode::reference ? 1 : frames;
    for (int left = frames - 1; left >= 0; --left) {
        Frame frame = last;
        frame.cut = left == frames - 1;
        dmat4 camera = to_glm(frame.viewpoint.world_from_camera);
        camera[3] += camera[0] * (wanted.moves ? metres_per_frame * left : 0);
        frame.viewpoint.world_from_camera = to_array(camera);
        renderer.render(frame, wanted.settings);
        if (left <= frames / 4) {
            timed.push_back(renderer.statistics());
        }
    }
    std::ranges::sort(timed, {}, &FrameStatistics::milliseconds);
    return timed[timed.size() / 2];
}

void run(std::span<char*> arguments) {
    const auto scene = std::make_shared<Scene>(load_scene(arguments[1]));
    Renderer renderer({.device = arguments[0]});
    Frame frame{{static_cast<uint>(std::stoul(arguments[2])), static_cast<uint>(std::stoul(arguments[3]))}};
    const std::vector<Index> cameras = camera_nodes(*scene);
    frame.viewpoint =
        cameras.empty() ? framing_viewpoint(*scene, 0, frame.size) : viewpoint_of(*scene, cameras.front(), 0);
    renderer.set_scene(scene, Settings());
    std::optional<RadianceImage> truth;
    for (const auto [number, text] : std::views::enumerate(arguments.subspan(6))) {
        const Case wanted = parse_case(text, *scene);
        const FrameStatistics statistics = render_case(renderer, frame, wanted, std::stoi(arguments[4]));
        fmt::print("{} {}: {:.3f} ms", number, text, statistics.milliseconds);
        if (truth && !wanted.is_truth) {
            const Comparison comparison = compare_images(renderer.radiance(), *truth);
            fmt::print(", light error {:.2f}%, {:.1f} dB, {:.3f}% of pixels alike",
                       100 * comparison.light_error.value_or(0), comparison.psnr,
                       100 * share_of_like_pixels(renderer.radiance(), *truth));
        }
        fmt::print("\n   ");
        for (const PassTime& pass : statistics.passes) {
            if (pass.milliseconds > least_listed_share * statistics.milliseconds) {
                fmt::print(" {} {:.3f}", pass.name, pass.milliseconds);
            }
        }
        fmt::print("\n");
        std::fflush(stdout);
        truth = wanted.is_truth ? renderer.radiance() : truth;
        if (std::string_view(arguments[5]) != "-") {
            write_image(std::filesystem::path(arguments[5]) / fmt::format("{}.jpg", number), renderer.display());
        }
    }
}

}  // namespace
}  // namespace dapple

int main(int count, char** arguments) {
    if (count < 8) {
        fmt::print(stderr, "{}\n", dapple::usage);
        return 2;
    }
    try {
        dapple::run(std::span(arguments, count).subspan(1));
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
