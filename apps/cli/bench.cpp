#include <fmt/format.h>

#include <algorithm>

#include "bench_files.h"
#include "bench_path.h"
#include "bench_report.h"
#include "commands.h"
#include "names.h"
#include "output_files.h"
#include "progress.h"
#include "shot.h"

namespace dapple::cli {
namespace {

void prepare_folder(const std::filesystem::path& folder) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) {
        throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), problem.message()));
    }
    for (const char* name : bench_files) {
        check_writable(folder / name);
    }
}

BenchResult measure(const BenchCommand& command) {
    Shot shot(command.shot);
    Renderer& renderer = shot.renderer();
    BenchResult result{.scene = command.shot.scene.file,
                       .camera = shot.chosen_camera_name(),
                       .device = renderer.device(),
                       .size = command.shot.size,
                       .settings = shot.settings()};
    {
        ProgressBar bar("Settling");
        shot.settle([&](double done) { bar.show(done / shot.settling_frames()); });
    }
    const BenchPath path = choose_path(shot, command);
    result.path = path.description;
    renderer.statistics();  // Waits, so that the first timed frame does not pay for the last settling one

    ProgressBar bar("Timing");
    const auto [first, last] = path.frames;
    for (std::int64_t number = first; number <= last; ++number) {
        const Frame frame = path.frame_at(number);
        const Stopwatch stopwatch;
        renderer.render(frame, shot.settings());
        const FrameStatistics statistics = renderer.statistics();
        result.add_frame(number, frame.time, 1000 * stopwatch.seconds(), statistics);
        bar.show(static_cast<double>(number - first + 1) / static_cast<double>(last - first + 1));
    }

    // Counting takes time, so it has a frame of its own.
    renderer.count_rays(true);
    renderer.render(path.frame_at(last), shot.settings());
    result.counted = renderer.statistics();
    renderer.count_rays(false);
    if (!command.skip_tracers) {
        result.tracers = renderer.time_tracers(path.frame_at(first));
    }
    return result;
}

void print(const BenchResult& result) {
    fmt::print("{}, {}x{}, on {}\n{}: {} frames\n\n", result.scene.string(), result.size.width, result.size.height,
               result.device.name, result.path, result.times.size());
    const auto print_series = [](const Series& series) {
        fmt::print("{:32}{:12.3f}{:12.3f}\n", series.name, series.median(), series.percentile_99());
    };
    fmt::print("{:32}{:>12}{:>12}\n", "pass, ms", "median", "99%");
    std::ranges::for_each(result.passes, print_series);
    fmt::print("\n");
    print_series(result.all_passes);
    print_series(result.wall_clock);
    fmt::print("{:32}{:12.1f}\n", "device memory, MiB", result.all_memory.most());
    fmt::print("{:32}{:12}\n", "hitches", result.hitches().size());

    if (!result.tracers.empty()) {
        fmt::print("\n{:32}{:>12}{:>12}{:>12}\n", "million rays per second", "camera", "diffuse", "shadow");
    }
    for (const TracerSpeed& speed : result.tracers) {
        fmt::print("{:32}{:12.2f}{:12.2f}{:12.2f}\n", name_of(speed.tracer), speed.camera_rays_per_second / 1e6,
                   speed.diffuse_rays_per_second / 1e6, speed.shadow_rays_per_second / 1e6);
    }
}

}  // namespace

void run(const BenchCommand& command) {
    const std::optional<RunDigest> baseline = command.baseline.transform(read_run);
    if (command.folder) {
        prepare_folder(*command.folder);
    }
    const BenchResult result = measure(command);
    print(result);
    std::optional<RunComparison> comparison;
    if (baseline) {
        fmt::print("\n");
        print(comparison.emplace(*baseline, digest_of(result)));
    }
    if (const std::optional<std::filesystem::path>& folder = command.folder) {
        write_text(*folder / frames_file, frames_table(result));
        write_text(*folder / summary_file, summary(result));
        write_text(*folder / trace_file, trace(result));
        write_text(*folder / report_file, report_page(result, comparison));
        say(Severity::note, fmt::format("Wrote {}", (*folder / report_file).string()));
    }
}

}  // namespace dapple::cli
