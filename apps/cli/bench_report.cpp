#include "bench_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "bench_chart.h"
#include "names.h"

namespace dapple::cli {
namespace {

using Rows = std::vector<std::vector<Html>>;
using Layers = std::vector<Chart::Layer>;

constexpr std::size_t most_listed_hitches = 10;
constexpr std::size_t most_listed_changes = 14;
constexpr double noise_share = 0.03;  // A smaller change is not coloured as better or worse

std::string count(std::uint64_t number) {
    return figure(static_cast<double>(number));
}

std::string milliseconds(double value) {
    return figure(value) + " ms";
}

/// That of the effect which a pass belongs to.
std::string color_of(const Layers& effects, std::string_view name) {
    const auto found = std::ranges::find(effects, name.substr(0, name.find('.')),
                                         [](const Chart::Layer& layer) { return layer.series.name; });
    return found != effects.end() ? found->color : "var(--dim)";
}

Html headline(const BenchResult& result, std::size_t hitches) {
    const Series& frames = result.wall_clock;
    const double budget = mebibytes(result.counted.budget_bytes);
    return Html::element(
        "div class=cards",
        card("Median frame", milliseconds(frames.median()),
             fmt::format("{:.1f} frames a second", 1000 / frames.median())) +
            card("99th percentile", milliseconds(frames.percentile_99()), "worst " + milliseconds(frames.most())) +
            card("All passes", milliseconds(result.all_passes.median()), "median, on the device") +
            card("Hitches", Html::element(hitches > 0 ? "span class=bad" : "span class=good", count(hitches)),
                 "in " + count(frames.values.size()) + (frames.values.size() == 1 ? " frame" : " frames")) +
            card(
                "Peak memory", figure(std::round(result.all_memory.most())) + " MiB",
                fmt::format("{:.1f}% of {} MiB", 100 * result.all_memory.most() / budget, figure(std::round(budget)))));
}

Html frame_times(const BenchResult& result, const std::vector<Hitch>& hitches) {
    const Series& frames = result.wall_clock;
    const Chart chart{.layers = {{result.all_passes, "var(--dim)"}, {frames, "var(--main)"}},
                      .unit = "ms",
                      .first_frame = result.frame_numbers.front(),
                      .levels = {{"median", frames.median()}, {"99%", frames.percentile_99()}},
                      .marked_rows = hitches | std::views::transform(&Hitch::row) | std::ranges::to<std::vector>()};
    return panel("Frame time",
                 "From the call until the device has finished. Dots are hitches. Point at a frame for its numbers.",
                 chart.html());
}

Html time_table(std::string_view heading, const std::vector<Series>& all, const Layers& effects) {
    double longest = 0;
    for (const Series& series : all) {
        longest = std::max(longest, series.mean());
    }
    Rows rows;
    for (const Series& series : by_cost(all)) {
        rows.push_back({series.name, bar(series.mean() / longest, color_of(effects, series.name)),
                        figure(series.median()), figure(series.percentile_99()), figure(series.most())});
    }
    return table({heading, "", "median", "99%", "worst"}, rows);
}

Html hitch_list(const BenchResult& result, std::vector<Hitch> hitches) {
    const std::vector<double>& frames = result.wall_clock.values;
    std::ranges::sort(hitches, std::greater(), [&](const Hitch& hitch) { return frames[hitch.row]; });
    Rows rows;
    for (const Hitch& hitch : hitches | std::views::take(most_listed_hitches)) {
        rows.push_back({fmt::to_string(result.frame_numbers[hitch.row]), hitch.cause, figure(frames[hitch.row]),
                        figure(hitch.usual)});
    }
    return rows.empty() ? Html()
                        : panel("Hitches", "Frames half as long again as those around them, the worst first.",
                                table({"frame", "grew the most", "ms", "usual"}, rows, 2));
}

Html rays(const BenchResult& result, const Layers& effects) {
    std::vector<RayCount> counts = result.counted.rays;
    std::erase_if(counts, [](const RayCount& entry) { return entry.rays == 0; });
    std::ranges::stable_sort(counts, std::greater(), &RayCount::rays);
    Rows rows;
    std::uint64_t total = 0;
    for (const RayCount& entry : counts) {
        const auto traced = static_cast<double>(entry.rays);
        total += entry.rays;
        rows.push_back({entry.name,
                        bar(traced / static_cast<double>(counts.front().rays), color_of(effects, entry.name)),
                        count(entry.rays), fmt::format("{:.2f}", traced / static_cast<double>(result.size.area()))});
    }
    return panel("Rays", count(total) + " in the last frame.", table({"pass", "", "rays", "a pixel"}, rows));
}

Html world(const FrameStatistics& frame) {
    constexpr std::array<std::pair<const char*, std::uint64_t WorldStatistics::*>, 8> lines{
        {{"Instances", &WorldStatistics::instances},
         {"Triangles in all instances", &WorldStatistics::placed_triangles},
         {"Triangles in trees", &WorldStatistics::triangles},
         {"Merged triangles", &WorldStatistics::merged_triangles},
         {"Alpha-tested triangles", &WorldStatistics::tested_triangles},
         {"Bottom-level trees", &WorldStatistics::shapes},
         {"Fixed objects", &WorldStatistics::fixed_objects},
         {"Moving objects", &WorldStatistics::moving_objects}}};
    Rows rows;
    for (const auto& [name, member] : lines) {
        rows.push_back({name, count(frame.world.*member), count(frame.indirect_world.*member)});
    }
    return panel("Ray-tracing world", "Traced by " + name_of(frame.world.tracer) + ".",
                 table({"", "direct", "bounce and gloss"}, rows));
}

Html tracers(const std::vector<TracerSpeed>& speeds) {
    Rows rows;
    for (const TracerSpeed& speed : speeds) {
        rows.push_back({name_of(speed.tracer), figure(speed.camera_rays_per_second / 1e6),
                        figure(speed.diffuse_rays_per_second / 1e6), figure(speed.shadow_rays_per_second / 1e6)});
    }
    return rows.empty() ? Html()
                        : panel("Tracers", "Million rays a second, on the same rays from the first frame's camera.",
                                table({"tracer", "camera", "diffuse", "shadow"}, rows));
}

Html over_frames(const BenchResult& result, Layers layers, std::string unit, double height) {
    const bool stacked = layers.size() > 1;
    return Chart{.layers = std::move(layers),
                 .stacked = stacked,
                 .unit = std::move(unit),
                 .first_frame = result.frame_numbers.front(),
                 .height = height}
        .html();
}

Html scale(const BenchResult& result) {
    Series percent{"scale", result.scale.values};
    std::ranges::for_each(percent.values, [](double& value) { value *= 100; });
    if (std::ranges::min(percent.values) == percent.most()) {
        return {};
    }
    return panel("Render scale", "As a share of the output's height.",
                 over_frames(result, colored_layers({percent}), "%", 150));
}

Html peak_memory(const BenchResult& result, const Layers& kinds) {
    Rows rows;
    for (const auto& [series, color] : kinds) {
        rows.push_back(
            {series.name, bar(series.most() / result.all_memory.most(), color), fmt::format("{:.1f}", series.most())});
    }
    return panel("Peak memory", "MiB, without what the host holds.", table({}, rows));
}

Html setup(const BenchResult& result) {
    const Rows rows{{"Scene", result.scene.string()},
                    {"Camera", result.camera.empty() ? "None by name" : result.camera},
                    {"Device", result.device.name},
                    {"Driver", result.device.driver},
                    {"Device memory", figure(std::round(mebibytes(result.device.memory_bytes))) + " MiB"},
                    {"Size", fmt::format("{}x{}, traced at {}x{}", result.size.width, result.size.height,
                                         result.counted.rendered.width, result.counted.rendered.height)}};
    return panel("Scene and device", "", table({}, rows, 2));
}

Html settings(const Settings& chosen) {
    Html list;
    for (const SettingInfo& info : all_settings()) {
        const std::string value = chosen.get(info.key);
        list += Html::element(value == Settings().get(info.key) ? "div" : "div class=changed",
                              Html::element("span", info.key) + Html::element("span", value));
    }
    return panel("Settings", "Those that differ from their defaults are marked.",
                 Html::element("div class=settings", list));
}

Html change_table(std::span<const Change> changes) {
    Rows rows;
    for (const Change& change : changes) {
        const bool is_noise = std::abs(change.after - change.before) <= noise_share * change.before;
        const char* verdict = change.after < change.before ? "span class=good" : "span class=bad";
        rows.push_back({change.name, figure(change.before), figure(change.after),
                        Html::element(is_noise ? "span" : verdict, change.percent())});
    }
    return table({"", "baseline", "this run", "change"}, rows);
}

Html compared(const RunComparison& comparison) {
    Series baseline = comparison.baseline.wall_clock;
    baseline.name = "baseline: " + baseline.name;
    const Chart chart{.layers = {{baseline, "var(--dim)"}, {comparison.run.wall_clock, "var(--main)"}}, .unit = "ms"};
    Rows differences;
    for (const Difference& difference : comparison.setup) {
        differences.push_back({difference.name, difference.before, difference.after});
    }
    const std::span passes(comparison.passes);
    return panel("Against the baseline", "Frame time, from each run's first frame.", chart.html()) +
           columns(panel("Totals", "", change_table(comparison.totals)) +
                       (differences.empty()
                            ? panel("What differs", "Nothing: both had the same scene, path, device and settings.", "")
                            : panel("What differs", "", table({"", "baseline", "this run"}, differences, 3))),
                   panel("Largest changes", "Median milliseconds of each pass.",
                         change_table(passes.first(std::min(passes.size(), most_listed_changes)))));
}

Html subtitle(const RunDigest& run) {
    return Html::element("p", fmt::format("{} · {}x{} · {}", run.device, run.size.width, run.size.height, run.path));
}

}  // namespace

std::string report_page(const BenchResult& result, const std::optional<RunComparison>& comparison) {
    const std::vector<Hitch> hitches = result.hitches();
    const Layers effects = colored_layers(result.effects());
    const Layers memory = colored_layers(result.memory);
    return page(
        result.scene.filename().string(), subtitle(digest_of(result)),
        headline(result, hitches.size()) + (comparison ? compared(*comparison) : Html()) +
            frame_times(result, hitches) +
            panel("Effects", "Time on the device, with each effect's passes summed.",
                  over_frames(result, effects, "ms", 250)) +
            scale(result) +
            columns(panel("Passes", "Milliseconds on the device. Bars are means.",
                          time_table("pass", result.passes, effects)),
                    hitch_list(result, hitches) +
                        panel("CPU tasks", "Milliseconds on the calling thread, without the passes that Embree runs.",
                              time_table("task", result.tasks, {})) +
                        rays(result, effects) + world(result.counted) + tracers(result.tracers)) +
            panel("Device memory", "By what it holds.", over_frames(result, memory, "MiB", 180)) +
            columns(peak_memory(result, memory), setup(result)) + settings(result.settings));
}

std::string comparison_page(const RunComparison& comparison) {
    return page(std::filesystem::path(comparison.run.scene).filename().string(), subtitle(comparison.run),
                compared(comparison));
}

}  // namespace dapple::cli
