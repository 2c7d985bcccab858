#include "bench_files.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "dapple/error.h"
#include "names.h"

namespace dapple::cli {
namespace {

using Json = nlohmann::ordered_json;

/// A name need not be valid UTF-8.
std::string text_of(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// A spreadsheet runs a cell that looks like a formula, quoted or not, unless an apostrophe comes first.
std::string text_cell(std::string_view text) {
    const bool is_plain = text.empty() || std::isalpha(static_cast<unsigned char>(text.front())) != 0;
    std::string cell = is_plain ? "\"" : "\"'";
    for (const char letter : text) {
        cell += letter == '"' ? "\"\"" : std::string(1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    }
    return cell + '"';
}

Json statistic_of_each(const std::vector<Series>& all, double (Series::*statistic)() const) {
    Json json = Json::object();
    for (const Series& series : all) {
        json[series.name] = (series.*statistic)();
    }
    return json;
}

Json json_of(const WorldStatistics& world) {
    return {{"tracer", name_of(world.tracer)},
            {"instances", world.instances},
            {"placed_triangles", world.placed_triangles},
            {"triangles", world.triangles},
            {"merged_triangles", world.merged_triangles},
            {"tested_triangles", world.tested_triangles},
            {"shapes", world.shapes},
            {"fixed_objects", world.fixed_objects},
            {"moving_objects", world.moving_objects}};
}

}  // namespace

std::string frames_table(const BenchResult& result) {
    std::vector<const Series*> columns;
    std::string text = "frame,seconds";
    const auto add = [&](std::span<const Series> group, std::string_view before, std::string_view after) {
        for (const Series& series : group) {
            columns.push_back(&series);
            text += ',' + text_cell(fmt::format("{}{}{}", before, series.name, after));
        }
    };
    add({&result.wall_clock, 1}, "", " ms");
    add({&result.all_passes, 1}, "", " ms");
    add(result.passes, "", " ms");
    add(result.tasks, "CPU: ", " ms");
    add({&result.all_memory, 1}, "", " MiB");
    add(result.memory, "memory: ", " MiB");
    add({&result.scale, 1}, "", "");
    text += ",scene,camera";

    const std::string names =
        fmt::format(",{},{}", text_cell(result.scene.filename().string()), text_cell(result.camera));
    for (std::size_t row = 0; row < result.times.size(); ++row) {
        text += fmt::format("\n{},{}", result.frame_numbers[row], result.times[row]);
        for (const Series* column : columns) {
            text += fmt::format(",{:.4f}", column->values[row]);
        }
        text += names;
    }
    return text;
}

std::string summary(const BenchResult& result) {
    Json json{{"version", DAPPLE_VERSION},
              {"scene", result.scene.string()},
              {"camera", result.camera},
              {"path", result.path},
              {"device", result.device.name},
              {"driver", result.device.driver},
              {"width", result.size.width},
              {"height", result.size.height},
              {"frames", result.times.size()},
              {"median_wall_clock_ms", result.wall_clock.median()},
              {"p99_wall_clock_ms", result.wall_clock.percentile_99()},
              {"worst_wall_clock_ms", result.wall_clock.most()},
              {"median_all_passes_ms", result.all_passes.median()},
              {"p99_all_passes_ms", result.all_passes.percentile_99()},
              {"median_scale", result.scale.median()},
              {"device_bytes", static_cast<std::uint64_t>(result.all_memory.most() * (1U << 20U))},
              {"budget_bytes", result.counted.budget_bytes},
              {"hitches", Json::array()},
              {"median_pass_ms", statistic_of_each(result.passes, &Series::median)},
              {"p99_pass_ms", statistic_of_each(result.passes, &Series::percentile_99)},
              {"median_task_ms", statistic_of_each(result.tasks, &Series::median)},
              {"peak_memory_mib", statistic_of_each(result.memory, &Series::most)},
              {"rays", Json::object()},
              {"world", json_of(result.counted.world)},
              {"indirect_world", json_of(result.counted.indirect_world)},
              {"rays_per_second", Json::object()}};
    for (const Hitch& hitch : result.hitches()) {
        json["hitches"].push_back({{"frame", result.frame_numbers[hitch.row]},
                                   {"ms", result.wall_clock.values[hitch.row]},
                                   {"usual_ms", hitch.usual},
                                   {"cause", hitch.cause}});
    }
    for (const RayCount& count : result.counted.rays) {
        json["rays"][count.name] = count.rays;
    }
    for (const TracerSpeed& speed : result.tracers) {
        json["rays_per_second"][name_of(speed.tracer)] = {{"camera", speed.camera_rays_per_second},
                                                          {"diffuse", speed.diffuse_rays_per_second},
                                                          {"shadow", speed.shadow_rays_per_second}};
    }
    for (const SettingInfo& info : all_settings()) {
        json["settings"][info.key] = result.settings.get(info.key);
    }
    json["wall_clock_ms"] = result.wall_clock.values;
    return text_of(json, 2);
}

RunDigest read_run(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / summary_file;
    std::error_code problem;
    if (!std::filesystem::is_regular_file(file, problem)) {
        throw Error(fmt::format("{} is not a run of 'dapple bench': it has no {}", folder.string(), summary_file));
    }
    try {
        const Json json = Json::parse(std::ifstream(file));
        RunDigest run{.scene = json.at("scene"),
                      .path = json.at("path"),
                      .device = json.at("device"),
                      .driver = json.at("driver"),
                      .size = {json.at("width"), json.at("height")},
                      .wall_clock = {folder.string(), json.at("wall_clock_ms")},
                      .all_passes = json.at("median_all_passes_ms"),
                      .mebibytes = mebibytes(json.at("device_bytes")),
                      .hitches = json.at("hitches").size()};
        for (const auto& [name, milliseconds] : json.at("median_pass_ms").items()) {
            run.passes.push_back({name, milliseconds});
        }
        for (const auto& [key, value] : json.at("settings").items()) {
            run.settings.emplace(key, value);
        }
        if (run.wall_clock.values.empty()) {
            throw Error(fmt::format("cannot read {}: it has no frames", file.string()));
        }
        return run;
    } catch (const Json::exception& error) {
        throw Error(fmt::format("cannot read {}: {}", file.string(), error.what()));
    }
}

std::string trace(const BenchResult& result) {
    constexpr int frames_track = 1;
    constexpr int host_track = 2;
    constexpr int device_track = 3;
    constexpr int second_queue_track = 4;
    std::string text = fmt::format(R"({{"displayTimeUnit":"ms","traceEvents":[
{{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})",
                                   text_of("Dapple: " + result.scene.filename().string()));
    for (const auto& [track, name] : {std::pair<int, std::string>{frames_track, "Frames"},
                                      {host_track, "CPU"},
                                      {device_track, result.device.name},
                                      {second_queue_track, "Its second queue"}}) {
        text += fmt::format(
            ",\n"
            R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":{}}}}})",
            track, text_of(name));
    }
    // Rounding both ends, in nanoseconds, keeps a span that ends where the next begins from overlapping it.
    const auto add_span = [&](int track, std::string_view name, double start, double end) {
        const double first = std::round(start * 1e6);
        text += fmt::format(
            ",\n"
            R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{:.3f},"dur":{:.3f}}})",
            track, name, first / 1e3, (std::round(end * 1e6) - first) / 1e3);
    };
    for (std::size_t row = 0; row < result.timelines.size(); ++row) {
        double start = std::numeric_limits<double>::infinity();
        double end = 0;
        for (const TimeSpan& span : result.timelines[row]) {
            const int track = span.track == Track::second_queue ? second_queue_track : host_track;
            add_span(span.track == Track::device ? device_track : track, span.name, span.start,
                     span.start + span.milliseconds);
            start = std::min(start, span.start);
            end = std::max(end, span.start + span.milliseconds);
        }
        add_span(frames_track, fmt::format("Frame {}", result.frame_numbers[row]), start, end);
        text += fmt::format(
            ",\n"
            R"({{"ph":"C","pid":1,"name":"Device memory","ts":{:.3f},"args":{{"MiB":{:.2f}}}}})",
            start * 1e3, result.all_memory.values[row]);
    }
    return text + "\n]}";
}

void write_text(const std::filesystem::path& file, const std::string& text) {
    const std::filesystem::path partial = file.string() + ".partial";
    std::ofstream stream(partial);
    stream << text << '\n';
    stream.close();
    if (!stream) {
        std::filesystem::remove(partial);
        throw Error(fmt::format("cannot write {}", file.string()));
    }
    std::filesystem::rename(partial, file);
}

}  // namespace dapple::cli
