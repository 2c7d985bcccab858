#include <cmath>

#include "base/files.h"
#include "io/bytes.h"
#include "io/ies.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"
#include "scene/light_profile.h"
#include "scene/shapes.h"

namespace dapple::scene_file {
namespace {

constexpr double pi = std::numbers::pi;

/// The strength in its own unit, or from lumens, given how many lumens one unit makes.
float read_strength(Table& entry, std::string_view unit, double lumens_per_unit) {
    const Value& strength = entry.require_one_of({unit, "lumens"});
    const double amount = strength.number(allowed::brightness) / (strength.key == unit ? 1 : lumens_per_unit);
    if (!(amount <= allowed::brightness.most)) {
        strength.refuse("comes to {:g} {}, over the limit of {:g}", amount, unit, allowed::brightness.most);
    }
    return static_cast<float>(amount);
}

/// Lamps that name the same file share its profile. Returns its index, and the file's own intensity.
std::pair<Index, float> read_profile(const Value& path, Builder& builder) {
    const std::filesystem::path file = builder.file(path);
    if (!builder.light_profiles.contains(file)) {
        Luminaire luminaire = concerning(fmt::format("{}: {}", path.place(), file.string()),
                                         [&] { return parse_ies(as_text(read_file(file))); });
        luminaire.profile.name = file.filename().string();
        builder.light_profiles[file] = {add(builder.scene.light_profiles, std::move(luminaire.profile)),
                                        luminaire.candela};
    }
    return builder.light_profiles[file];
}

Light read_punctual(Table& entry, LightType type, Builder& builder) {
    Light light{.type = type, .casts_shadows = entry.boolean("shadows", true)};
    light.shadow_method = entry.choice("shadow_method", light.shadow_method, {"as-set", "traced", "mapped"});
    if (type == LightType::directional) {
        light.intensity = static_cast<float>(entry.require("lux").number(allowed::brightness));
        light.angular_diameter = entry.angle("angular_diameter", light.angular_diameter, {0, 180});
        return light;
    }
    light.radius = entry.number("radius", 0, allowed::length_or_zero);
    light.range = entry.number("range", light.range, allowed::length_or_infinity);
    if (type == LightType::spot) {
        light.outer_cone = entry.angle("outer_angle", light.outer_cone, {0.001, 180});
        light.inner_cone = entry.angle("inner_angle", 0, {0, 180});
        if (light.inner_cone > light.outer_cone) {
            entry.require("inner_angle").refuse("must not be more than 'outer_angle'");
        }
    }
    const LightProfile* profile = nullptr;
    if (const Value* path = entry.find("ies")) {
        std::tie(light.profile, light.intensity) = read_profile(*path, builder);
        profile = &builder.scene.light_profiles[light.profile];
    }
    if (profile == nullptr || entry.find_one_of({"candela", "lumens"}) != nullptr) {
        light.intensity = read_strength(entry, "candela", lumens_per_candela(light, profile));
    }
    return light;
}

/// Four flaps that rise from a rectangle's edges to `reach.y` along Z, leaning out by `reach.x`, and meet at the
/// corners.
Primitive barn_doors(vec2 size, vec2 reach, Index material) {
    Primitive doors{.material = material};
    for (const vec2 corner : {vec2(1, 1), vec2(-1, 1), vec2(-1, -1), vec2(1, -1)}) {
        const auto hinge = static_cast<uint>(doors.positions.size());
        const uint next_hinge = (hinge + 2) % 8;
        doors.positions.push_back(to_array(vec3(corner * size / 2.0F, 0)));
        doors.positions.push_back(to_array(vec3(corner * (size / 2.0F + reach.x), reach.y)));
        doors.indices.append_range(std::array{hinge, next_hinge, hinge + 1, hinge + 1, next_hinge, next_hinge + 1});
    }
    return doors;
}

void add_barn_doors(Table& entry, vec2 size, Material lamp, Mesh& mesh, Scene& scene) {
    const float angle = entry.angle("barn_door_angle", 0, {0, 90});
    if (entry.find("barn_door_angle") == nullptr && entry.find("barn_door_length") == nullptr) {
        return;
    }
    const Value& length = entry.require("barn_door_length");
    const vec2 reach = vec2(std::sin(angle), -std::cos(angle)) * static_cast<float>(length.number(allowed::length));
    if (!lamp.emission_casts_shadows) {
        length.refuse("needs 'shadows', since barn doors shape the light by their shadow");
    }
    const bool both_sides = std::exchange(lamp.double_sided, true);
    lamp.name = "barn doors of the " + lamp.name;
    lamp.emissive = {};
    const Index black = add(scene.materials, std::move(lamp));
    mesh.primitives.push_back(barn_doors(size, reach, black));
    if (both_sides) {
        mesh.primitives.push_back(barn_doors(size, {reach.x, -reach.y}, black));
    }
}

Index add_rectangle(Table& entry, vec3 color, Scene& scene) {
    const vec2 size = entry.numbers("size", vec2(1), allowed::length);
    const bool double_sided = entry.boolean("double_sided", false);
    const float nits = read_strength(entry, "nits", pi * size.x * size.y * (double_sided ? 2 : 1));
    const std::string name = fmt::format("rectangle light on line {}", entry.value().line);

    // A quarter turn about X takes the plane's +Y to -Z.
    Primitive quad = shapes::plane(size);
    for (auto* vectors : {&quad.positions, &quad.normals}) {
        for (Float3& vector : *vectors) {
            vector = {vector[0], vector[2], -vector[1]};
        }
    }
    quad.material = add(scene.materials, Material{.name = name,
                                                  .base_color = {0, 0, 0, 1},
                                                  .metallic = 0,
                                                  .emissive = to_array(color * nits),
                                                  .emission_casts_shadows = entry.boolean("shadows", true),
                                                  .double_sided = double_sided,
                                                  .specular = 0});
    Mesh mesh{.name = name, .primitives = {quad}};
    add_barn_doors(entry, size, scene.materials.back(), mesh, scene);
    return add(scene.meshes, std::move(mesh));
}

Double3 read_toward_sun(Table& table) {
    const Value* toward = table.find("toward_sun");
    if (toward != nullptr) {
        table.find_one_of({"toward_sun", "sun_elevation", "sun_azimuth"});
        const dvec3 direction = toward->numbers<3>(allowed::coordinate);
        if (!std::isnormal(length(direction))) {
            toward->refuse("must not be zero");
        }
        return to_array(normalize(direction));
    }
    const double elevation = table.angle("sun_elevation", glm::radians(58.0F), {-90, 90});
    const double azimuth = table.angle("sun_azimuth", glm::radians(138.0F), allowed::degrees);
    return {std::cos(elevation) * std::sin(azimuth), std::sin(elevation), -std::cos(elevation) * std::cos(azimuth)};
}

}  // namespace

Node read_light(Table& entry, Builder& builder) {
    // The first three are in the order of LightType.
    constexpr std::array<std::string_view, 4> type_names{"sun", "point", "spot", "rectangle"};
    const std::size_t type = entry.require("type").choice(type_names);
    const vec3 color = read_color(entry, "color", vec3(1), allowed::brightness) * read_kelvin(entry).value_or(vec3(1));
    if (type_names[type] == "rectangle") {
        return {.mesh = add_rectangle(entry, color, builder.scene)};
    }
    Light light = read_punctual(entry, static_cast<LightType>(type), builder);
    light.color = to_array(color);
    return {.light = add(builder.scene.lights, std::move(light))};
}

Environment read_environment(const Value& value, const Builder& builder) {
    constexpr std::array<std::string_view, 3> type_names{"constant", "map", "sky"};
    Table table(value);
    Environment environment{.type = static_cast<EnvironmentType>(table.require("type").choice(type_names)),
                            .intensity = table.number("intensity", 1, allowed::brightness)};
    switch (environment.type) {
        case EnvironmentType::constant:
            environment.radiance = to_array(color_of(table.require("radiance"), allowed::brightness));
            break;
        case EnvironmentType::map: {
            const Value& path = table.require("file");
            const std::filesystem::path file = builder.file(path);
            environment.map = concerning(path.place(), [&] { return read_radiance_image(file); });
            environment.rotation = table.angle("rotation", 0, allowed::degrees);
            break;
        }
        case EnvironmentType::sky:
            environment.toward_sun = read_toward_sun(table);
            break;
    }
    table.finish();
    return environment;
}

}  // namespace dapple::scene_file
