#include "stamps.h"

#include <fmt/ranges.h>
#include <fmt/std.h>
#include <xxhash.h>

#include <algorithm>

#include "base/files.h"

namespace dapple::cli {
namespace {

std::uint64_t hash_of_file(const std::filesystem::path& file) {
    const std::vector<std::uint8_t> bytes = read_file(file);
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string environment_text(const std::optional<EnvironmentSource>& source) {
    if (!source) {
        return "";
    }
    if (const auto* file = std::get_if<std::filesystem::path>(&*source)) {
        return fmt::to_string(hash_of_file(*file));
    }
    return std::holds_alternative<Sky>(*source) ? "sky" : fmt::to_string(std::get<Float3>(*source));
}

std::filesystem::path stamp_file(const std::filesystem::path& picture) {
    return picture.parent_path() / ".dapple-stamps" / picture.filename();
}

std::vector<std::uint8_t> stamp_of(std::span<const std::filesystem::path> files, std::string_view recipe) {
    std::string text = fmt::format("{:016x}", XXH3_64bits(recipe.data(), recipe.size()));
    for (const std::filesystem::path& file : files) {
        text += fmt::format(" {:016x}", hash_of_file(file));
    }
    return {text.begin(), text.end()};
}

}  // namespace

std::string recipe_of(const RenderCommand& command, const Settings& settings,
                      std::span<const std::filesystem::path> sources) {
    const ShotOptions& shot = command.shot;
    const CameraOptions& camera = shot.camera;
    const OutputOptions& outputs = command.outputs;
    const Background background = shot.background.value_or(Background());
    std::string recipe = fmt::format(
        "{} {} {} {} {} {}", DAPPLE_VERSION,
        std::tuple(shot.scene.load.scene, shot.scene.load.animation, shot.scene.load.variant),
        std::tuple(camera.camera, camera.look_from, camera.look_at, camera.vertical_fov, camera.shift, camera.panorama,
                   camera.turntable_seconds, camera.opencv.transform(hash_of_file)),
        std::tuple(environment_text(shot.environment.source), shot.environment.rotation, shot.environment.intensity,
                   shot.background.has_value(), background.radiance, background.transparent),
        std::tuple(shot.size.width, shot.size.height, shot.has_own_size, shot.settle, shot.time, shot.frames_per_second,
                   command.standalone),
        std::tuple(outputs.depth, outputs.normal, outputs.albedo, outputs.motion, outputs.ids,
                   outputs.shadow_catchers));
    for (const ClassRule& rule : outputs.classes) {
        recipe += fmt::format(" {:?}={:?}", rule.name, rule.pattern);
    }
    for (const SettingInfo& setting : all_settings()) {
        recipe += " " + settings.get(setting.key);
    }
    // Without their names, which differ from one machine to the next.
    std::vector<std::uint64_t> contents(sources.size());
    std::ranges::transform(sources, contents.begin(), hash_of_file);
    std::ranges::sort(contents);
    return fmt::format("{} {}", recipe, contents);
}

bool has_stamp(std::span<const std::filesystem::path> files, std::string_view recipe) {
    const auto is_there = [](const std::filesystem::path& file) { return std::filesystem::is_regular_file(file); };
    const std::filesystem::path stamp = stamp_file(files.front());
    return is_there(stamp) && std::ranges::all_of(files, is_there) && read_file(stamp) == stamp_of(files, recipe);
}

void write_stamp(std::span<const std::filesystem::path> files, std::string_view recipe) {
    const std::filesystem::path stamp = stamp_file(files.front());
    std::filesystem::create_directories(stamp.parent_path());
    write_file(stamp, stamp_of(files, recipe));
}

}  // namespace dapple::cli
