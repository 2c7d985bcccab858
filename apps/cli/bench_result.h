#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "dapple/renderer.h"

namespace dapple::cli {

/// A number for each timed frame, of which there is at least one.
struct Series {
    std::string name;
    std::vector<double> values;

    [[nodiscard]] double median() const;
    [[nodiscard]] double percentile_99() const;  ///< By nearest rank, so it is a frame's own value
    [[nodiscard]] double mean() const;
    [[nodiscard]] double most() const;
};

struct Hitch {
    std::size_t row = 0;
    double usual = 0;   ///< The median of the frames around it
    std::string cause;  ///< The pass or task that was furthest above its median
};

/// It lasts as long as the passes that it waits for, so it is never a cause itself.
inline constexpr std::string_view waiting_task = "wait for the device";

struct BenchResult {
    void add_frame(std::int64_t number, double time, double wall_milliseconds, const FrameStatistics& statistics);

    /// The passes, summed by what comes before the dot in their names.
    [[nodiscard]] std::vector<Series> effects() const;
    [[nodiscard]] std::vector<Hitch> hitches() const;

    std::filesystem::path scene;
    std::string camera;  ///< Its name, if it is the scene's
    std::string path;    ///< How it moved, in words
    DeviceInfo device;
    Size size;
    Settings settings;

    std::vector<std::int64_t> frame_numbers;
    std::vector<double> times;  ///< Seconds into the scene

    // In milliseconds, and zero in a frame without that pass or task.
    Series wall_clock{"wall clock"};
    Series all_passes{"all passes"};
    std::vector<Series> passes;
    std::vector<Series> tasks;

    // In MiB.
    Series all_memory{"all memory"};
    std::vector<Series> memory;

    Series scale{"scale"};
    std::vector<std::vector<TimeSpan>> timelines;  ///< Of the first frames
    FrameStatistics counted;                       ///< Of the last frame, drawn once more to count its rays
    std::vector<TracerSpeed> tracers;
};

/// The costliest first, by their means.
std::vector<Series> by_cost(std::vector<Series> all);

}  // namespace dapple::cli
