#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench_result.h"

namespace dapple::cli {

/// As much of a run as a comparison needs.
struct RunDigest {
    std::string scene;
    std::string path;
    std::string device;
    std::string driver;
    Size size;
    Series wall_clock;  ///< Named for the run
    double all_passes = 0;
    double mebibytes = 0;
    std::size_t hitches = 0;
    std::vector<PassTime> passes;  ///< Medians
    std::map<std::string, std::string> settings;
};

RunDigest digest_of(const BenchResult& result);

/// Lower is better.
struct Change {
    std::string name;
    double before = 0;
    double after = 0;

    /// Such as "+12.5%".
    [[nodiscard]] std::string percent() const;
};

struct Difference {
    std::string name;
    std::string before;
    std::string after;
};

struct RunComparison {
    RunComparison(RunDigest baseline_run, RunDigest compared_run);

    RunDigest baseline;
    RunDigest run;
    std::vector<Difference> setup;  ///< What the two were not given alike
    std::vector<Change> totals;
    std::vector<Change> passes;  ///< The largest change first
};

void print(const RunComparison& comparison);

/// `dapple compare` on the folders of two runs.
void compare_runs(const std::filesystem::path& run, const std::filesystem::path& baseline,
                  const std::optional<std::filesystem::path>& page);

}  // namespace dapple::cli
