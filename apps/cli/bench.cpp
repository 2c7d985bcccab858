#include <fmt/format.h>

#include <algorithm>

#include "bench_result.h"
#include "commands.h"
#include "names.h"
#include "output_files.h"
#include "progress.h"
#include "shot.h"

namespace dapple::cli {
namespace {

// Enough for a steady median. A path-traced picture already averages many samples.
constexpr int timed_realtime_frames = 30;
constexpr int timed_reference_frames = 3;

void prepare_folder(const std::filesystem::path& folder) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) {
        throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), problem.message()));
    }
    check_writable(folder / frames_file);
    check_writable(folder / summary_file);
}

void time_frame(Shot& shot, std::int64_t number, double time, BenchResult& result) {
    const Frame frame = shot.frame_at(time);
    const Stopwatch stopwatch;
    shot.renderer().render(frame, shot.settings());
    const FrameStatistics statistics = shot.renderer().statistics();
    result.wall_clock.milliseconds.push_back(1000 * stopwatch.seconds());
    result.all_passes.milliseconds.push_back(statistics.milliseconds);
    result.frame_numbers.push_back(number);
    result.times.push_back(time);
    result.device_bytes = std::max(result.device_bytes, statistics.device_bytes);

    for (const PassTime& pass : statistics.passes) {
        if (!std::ranges::contains(result.passes, pass.name, &Series::name)) {
            result.passes.push_back({.name = pass.name});
        }
    }
    for (Series& series : result.passes) {
        const auto pass = std::ranges::find(statistics.passes, series.name, &PassTime::name);
        series.milliseconds.resize(result.times.size());
        series.milliseconds.back() = pass == statistics.passes.end() ? 0 : pass->milliseconds;
    }
}

BenchResult measure(const BenchCommand& command) {
    Shot shot(command.shot);
    BenchResult result{.scene = command.shot.scene.file,
                       .device = shot.renderer().device(),
                       .size = command.shot.size,
                       .settings = shot.settings(),
                       .all_passes = {.name = "all passes"},
                       .wall_clock = {.name = "wall clock"}};
    const int count = command.count.value_or(shot.settings().mode == Mode::reference ? timed_reference_frames
                                                                                     : timed_realtime_frames);
    const FrameRange frames = command.shot.frames.value_or(FrameRange{0, count - 1});

    ProgressBar bar("Timing");
    const auto total = static_cast<double>(shot.settling_frames() + frames.last - frames.first + 1);
    shot.settle([&](double done) { bar.show(done / total); });
    shot.renderer().statistics();  // Waits, so that the first timed frame does not pay for the last settling one
    for (std::int64_t number = frames.first; number <= frames.last; ++number) {
        time_frame(shot, number, command.shot.frames ? shot.time_of(number) : shot.start_time(), result);
        bar.show(1 - static_cast<double>(frames.last - number) / total);
    }
    if (!command.skip_tracers) {
        result.tracers = shot.renderer().time_tracers(shot.frame_at(shot.start_time()));
    }
    return result;
}

void print(const BenchResult& result) {
    fmt::print("{}, {}x{}, on {}: medians of {} frames\n\n", result.scene.string(), result.size.width,
               result.size.height, result.device.name, result.times.size());
    const auto print_series = [](const Series& series) { fmt::print("{:32}{:12.3f}\n", series.name, series.median()); };
    fmt::print("{:32}{:>12}\n", "pass", "ms");
    std::ranges::for_each(result.passes, print_series);
    fmt::print("\n");
    print_series(result.all_passes);
    print_series(result.wall_clock);
    fmt::print("{:32}{:12.1f}\n", "device memory, MiB", mebibytes(result.device_bytes));

    if (!result.tracers.empty()) {
        fmt::print("\n{:32}{:>12}{:>12}{:>12}\n", "million rays per second", "camera", "diffuse", "shadow");
    }
    for (const TracerSpeed& speed : result.tracers) {
        fmt::print("{:32}{:12.2f}{:12.2f}{:12.2f}\n", name_of(speed.tracer), speed.camera_rays_per_second / 1e6,
                   speed.diffuse_rays_per_second / 1e6, speed.shadow_rays_per_second / 1e6);
    }
}

}  // namespace

double Series::median() const {
    std::vector<double> sorted = milliseconds;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

void run(const BenchCommand& command) {
    if (command.folder) {
        prepare_folder(*command.folder);
    }
    const BenchResult result = measure(command);
    print(result);
    if (command.folder) {
        write_bench_files(*command.folder, result);
    }
}

}  // namespace dapple::cli
