#include "bench_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench_files.h"
#include "bench_report.h"
#include "options.h"
#include "output_files.h"

namespace dapple::cli {
namespace {

std::map<std::string, std::string> setup_of(const RunDigest& run) {
    std::map<std::string, std::string> setup = run.settings;
    setup.insert({{"Scene", run.scene},
                  {"Path", run.path},
                  {"Device", run.device},
                  {"Driver", run.driver},
                  {"Size", fmt::format("{}x{}", run.size.width, run.size.height)},
                  {"Frames", fmt::to_string(run.wall_clock.values.size())}});
    return setup;
}

}  // namespace

RunDigest digest_of(const BenchResult& result) {
    RunDigest run{.scene = result.scene.string(),
                  .path = result.path,
                  .device = result.device.name,
                  .driver = result.device.driver,
                  .size = result.size,
                  .wall_clock = {"this run", result.wall_clock.values},
                  .all_passes = result.all_passes.median(),
                  .mebibytes = result.all_memory.most(),
                  .hitches = result.hitches().size()};
    for (const Series& pass : result.passes) {
        run.passes.push_back({pass.name, pass.median()});
    }
    for (const SettingInfo& info : all_settings()) {
        run.settings.emplace(info.key, result.settings.get(info.key));
    }
    return run;
}

std::string Change::percent() const {
    if (before == after) {
        return "same";
    }
    return before > 0 ? fmt::format("{:+.1f}%", 100 * (after / before - 1)) : "new";
}

RunComparison::RunComparison(RunDigest baseline_run, RunDigest compared_run)
    : baseline(std::move(baseline_run)),
      run(std::move(compared_run)),
      totals{{"Median frame, ms", baseline.wall_clock.median(), run.wall_clock.median()},
             {"99th percentile, ms", baseline.wall_clock.percentile_99(), run.wall_clock.percentile_99()},
             {"All passes, ms", baseline.all_passes, run.all_passes},
             {"Hitches", static_cast<double>(baseline.hitches), static_cast<double>(run.hitches)},
             {"Peak memory, MiB", baseline.mebibytes, run.mebibytes}} {
    std::map<std::string, Difference> given;
    for (const auto& [name, value] : setup_of(baseline)) {
        given[name].before = value;
    }
    for (const auto& [name, value] : setup_of(run)) {
        given[name].after = value;
    }
    for (const auto& [name, values] : given) {
        if (values.before != values.after) {
            setup.push_back({name, values.before, values.after});
        }
    }

    for (const PassTime& pass : baseline.passes) {
        passes.push_back({pass.name, pass.milliseconds});
    }
    for (const PassTime& pass : run.passes) {
        const auto known = std::ranges::find(passes, pass.name, &Change::name);
        (known != passes.end() ? *known : passes.emplace_back(pass.name)).after = pass.milliseconds;
    }
    std::ranges::stable_sort(passes, std::greater(),
                             [](const Change& change) { return std::abs(change.after - change.before); });
}

void print(const RunComparison& comparison) {
    for (const Difference& difference : comparison.setup) {
        fmt::print("{}: {} in the baseline, now {}\n", difference.name, difference.before, difference.after);
    }
    for (const auto& [title, changes] : {std::pair{"", &comparison.totals}, {"median ms", &comparison.passes}}) {
        fmt::print("\n{:32}{:>12}{:>12}{:>12}\n", title, "baseline", "this run", "change");
        for (const Change& change : *changes) {
            fmt::print("{:32}{:12.3f}{:12.3f}{:>12}\n", change.name, change.before, change.after, change.percent());
        }
    }
}

void compare_runs(const std::filesystem::path& run, const std::filesystem::path& baseline,
                  const std::optional<std::filesystem::path>& page) {
    if (page) {
        if (page->extension() != ".html") {
            throw UsageError("--output: a comparison of two runs is written as .html");
        }
        check_writable(*page);
    }
    const RunComparison comparison(read_run(baseline), read_run(run));
    print(comparison);
    if (page) {
        write_text(*page, comparison_page(comparison));
    }
}

}  // namespace dapple::cli
