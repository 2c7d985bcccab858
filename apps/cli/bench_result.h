#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "dapple/renderer.h"

namespace dapple::cli {

/// Milliseconds, one entry for each timed frame.
struct Series {
    std::string name;
    std::vector<double> milliseconds;

    [[nodiscard]] double median() const;
};

struct BenchResult {
    std::filesystem::path scene;
    DeviceInfo device;
    Size size;
    Settings settings;
    std::vector<std::int64_t> frame_numbers;
    std::vector<double> times;   ///< Seconds into the scene
    std::vector<Series> passes;  ///< Zero in a frame that did not run the pass
    Series all_passes;
    Series wall_clock;
    std::uint64_t device_bytes = 0;  ///< The most in any frame
    std::vector<TracerSpeed> tracers;
};

inline constexpr const char* frames_file = "frames.csv";
inline constexpr const char* summary_file = "summary.json";

void write_bench_files(const std::filesystem::path& folder, const BenchResult& result);

}  // namespace dapple::cli
