#include "bench_result.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "names.h"

namespace dapple::cli {
namespace {

constexpr std::size_t most_traced_frames = 2000;  // About 50 MB of trace, which a browser still opens

// A hitch takes this many times as long as the frames on either side of it, and at least this much longer.
constexpr double hitch_ratio = 1.5;
constexpr double least_hitch_milliseconds = 1;
constexpr std::size_t hitch_neighbours = 8;

/// Series that are new get zeros for the frames so far.
Series& series_named(std::vector<Series>& all, std::string_view name, std::size_t frames) {
    const auto known = std::ranges::find(all, name, &Series::name);
    return known != all.end() ? *known : all.emplace_back(std::string(name), std::vector<double>(frames));
}

template <typename Entry, typename Value>
void add_row(std::vector<Series>& all, std::size_t frames, const std::vector<Entry>& entries, Value value_of) {
    for (Series& series : all) {
        series.values.resize(frames);
    }
    for (const Entry& entry : entries) {
        series_named(all, entry.name, frames).values.back() = std::invoke(value_of, entry);
    }
}

}  // namespace

double Series::median() const {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double Series::percentile_99() const {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    return sorted[(99 * sorted.size() + 99) / 100 - 1];
}

double Series::mean() const {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double Series::most() const {
    return std::ranges::max(values);
}

void BenchResult::add_frame(std::int64_t number, double time, double wall_milliseconds,
                            const FrameStatistics& statistics) {
    frame_numbers.push_back(number);
    times.push_back(time);
    wall_clock.values.push_back(wall_milliseconds);
    all_passes.values.push_back(statistics.milliseconds);
    all_memory.values.push_back(mebibytes(statistics.device_bytes));
    scale.values.push_back(statistics.scale);
    add_row(passes, times.size(), statistics.passes, &PassTime::milliseconds);
    add_row(tasks, times.size(), statistics.tasks, &PassTime::milliseconds);
    add_row(memory, times.size(), statistics.memory, [](const MemoryUse& use) { return mebibytes(use.bytes); });
    if (timelines.size() < most_traced_frames) {
        timelines.push_back(statistics.timeline);
    }
}

std::vector<Series> BenchResult::effects() const {
    std::vector<Series> sums;
    for (const Series& pass : passes) {
        std::vector<double>& sum = series_named(sums, pass.name.substr(0, pass.name.find('.')), times.size()).values;
        std::ranges::transform(sum, pass.values, sum.begin(), std::plus());
    }
    return sums;
}

std::vector<Hitch> BenchResult::hitches() const {
    std::vector<std::pair<const Series*, double>> suspects;
    for (const std::vector<Series>* group : {&passes, &tasks}) {
        for (const Series& series : *group) {
            if (series.name != waiting_task) {
                suspects.emplace_back(&series, series.median());
            }
        }
    }
    const std::span frames(wall_clock.values);
    std::vector<Hitch> found;
    for (std::size_t row = 0; row < frames.size() && !suspects.empty(); ++row) {
        const std::span before = frames.first(row).last(std::min(row, hitch_neighbours));
        const std::span after = frames.subspan(row + 1, std::min(frames.size() - row - 1, hitch_neighbours));
        double usual = 0;
        for (const std::span side : {before, after}) {
            usual = side.empty() ? usual : std::max(usual, Series{{}, {side.begin(), side.end()}}.median());
        }
        if (usual > 0 && frames[row] > std::max(hitch_ratio * usual, usual + least_hitch_milliseconds)) {
            const auto excess = [row](const auto& suspect) { return suspect.first->values[row] - suspect.second; };
            found.push_back({row, usual, std::ranges::max(suspects, {}, excess).first->name});
        }
    }
    return found;
}

std::vector<Series> by_cost(std::vector<Series> all) {
    std::ranges::stable_sort(all, std::greater(), &Series::mean);
    return all;
}

}  // namespace dapple::cli
