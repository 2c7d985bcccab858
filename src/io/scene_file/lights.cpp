#include <cmath>

#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"
#include "scene/shapes.h"

namespace dapple::scene_file {
namespace {

constexpr double pi = std::numbers::pi;

/// The strength in its own unit, or from lumens, given how many lumens one unit makes.
float read_strength(Table& entry, std::string_view unit, double lumens_per_unit) {
    const Value& strength = entry.require_one_of({unit, "lumens"});
    const double amount = strength.number(allowed::brightness) / (strength.key == unit ? 1 : lumens_per_unit);
    if (amount > allowed::brightness.most) {
        strength.refuse("comes to {:g} {}, over the limit of {:g}", amount, unit, allowed::brightness.most);
    }
    return static_cast<float>(amount);
}

/// Between the two cones glTF's spot fades as the square of a ramp in the cosine, whose mean is a third.
double solid_angle_of(const Light& spot) {
    const double inner = std::cos(double{spot.inner_cone});
    const double outer = std::cos(double{spot.outer_cone});
    return 2 * pi * (1 - inner + (inner - outer) / 3);
}

Light read_punctual(Table& entry, LightType type) {
    Light light{.type = type, .casts_shadows = entry.boolean("shadows", true)};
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
    light.intensity = read_strength(entry, "candela", type == LightType::spot ? solid_angle_of(light) : 4 * pi);
    return light;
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
                                                  .double_sided = double_sided,
                                                  .specular = 0});
    return add(scene.meshes, Mesh{.name = name, .primitives = {quad}});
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
    Light light = read_punctual(entry, static_cast<LightType>(type));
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
