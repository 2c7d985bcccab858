#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench_result.h"
#include "dapple/error.h"
#include "names.h"

namespace dapple::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string frames_table(const BenchResult& result) {
    std::vector<Series> columns{result.wall_clock, result.all_passes};
    columns.append_range(result.passes);

    std::string text = "frame,seconds";
    for (const Series& column : columns) {
        text += fmt::format(",\"{} ms\"", column.name);
    }
    for (std::size_t row = 0; row < result.times.size(); ++row) {
        text += fmt::format("\n{},{}", result.frame_numbers[row], result.times[row]);
        for (const Series& column : columns) {
            text += fmt::format(",{:.4f}", column.milliseconds[row]);
        }
    }
    return text;
}

std::string summary(const BenchResult& result) {
    Json json{{"scene", result.scene.string()},
              {"device", result.device.name},
              {"driver", result.device.driver},
              {"width", result.size.width},
              {"height", result.size.height},
              {"frames", result.times.size()},
              {"median_wall_clock_ms", result.wall_clock.median()},
              {"median_all_passes_ms", result.all_passes.median()},
              {"device_bytes", result.device_bytes},
              {"median_pass_ms", Json::object()},
              {"rays_per_second", Json::object()}};
    for (const Series& pass : result.passes) {
        json["median_pass_ms"][pass.name] = pass.median();
    }
    for (const TracerSpeed& speed : result.tracers) {
        json["rays_per_second"][name_of(speed.tracer)] = {{"camera", speed.camera_rays_per_second},
                                                          {"diffuse", speed.diffuse_rays_per_second},
                                                          {"shadow", speed.shadow_rays_per_second}};
    }
    for (const SettingInfo& info : all_settings()) {
        json["settings"][info.key] = result.settings.get(info.key);
    }
    // A file's name need not be valid UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

void write_whole(const std::filesystem::path& file, const std::string& text) {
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

}  // namespace

void write_bench_files(const std::filesystem::path& folder, const BenchResult& result) {
    write_whole(folder / frames_file, frames_table(result));
    write_whole(folder / summary_file, summary(result));
}

}  // namespace dapple::cli
