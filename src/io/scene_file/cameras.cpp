// Cameras, and the settings that hold wherever they go.
#include "dapple/settings.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"

namespace dapple::scene_file {

Node read_camera(Table& entry, Builder& builder) {
    Camera camera{.vertical_fov = glm::radians(40.0), .near = entry.number("near", 0, allowed::length_or_zero)};
    const Value* extent = entry.find_one_of({"fov", "height"});
    if (extent != nullptr && extent->key == "height") {
        camera.projection = Projection::orthographic;
        camera.half_height = extent->number(allowed::length) / 2;
    } else if (extent != nullptr) {
        camera.vertical_fov = glm::radians(extent->number({0.001, 179}));
    }
    const vec2 shift = entry.numbers("shift", vec2(0), {-100, 100});
    camera.shift = {shift.x, shift.y};
    if (entry.boolean("panorama", false)) {
        entry.find_one_of({"panorama", "fov", "height", "shift"});
        camera.projection = Projection::panorama;
    }
    return {.camera = add(builder.scene.cameras, std::move(camera))};
}

Part read_volume(Table& entry) {
    const Value* name = entry.find("name");
    Volume volume{.name = name != nullptr ? name->text() : "",
                  .node = 0,
                  .size = to_array(entry.numbers("size", dvec3(1), allowed::length)),
                  .priority = entry.number("priority", 0, allowed::coordinate),
                  .blend_distance = entry.number("blend_distance", 0, allowed::length_or_zero),
                  .settings = read_settings(entry.require("settings").entries())};
    return {.nodes = {Node{}}, .volumes = {std::move(volume)}};
}

std::vector<std::pair<std::string, std::string>> read_settings(std::span<const Value> values,
                                                               const std::string& prefix) {
    std::vector<std::pair<std::string, std::string>> settings;
    for (const Value& value : values) {
        const std::string key = prefix + value.key;
        // TOML reads the dots in a setting's key as nested tables.
        if (value.is<Value::Entries>()) {
            settings.append_range(read_settings(value.entries(), key + "."));
            continue;
        }
        std::string text;
        if (value.is<bool>()) {
            text = fmt::to_string(value.boolean());
        } else {
            text = value.is<std::string>() ? value.text() : fmt::to_string(value.number({-1e30, 1e30}));
        }
        concerning(fmt::format("line {}", value.line), [&] { Settings().set(key, text); });
        settings.emplace_back(key, text);
    }
    return settings;
}

}  // namespace dapple::scene_file
