#include "io/scene_file/weather.h"

#include <algorithm>

#include "dapple/weather.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/effects.h"

namespace dapple::scene_file {
namespace {

constexpr Range extinction{0, 1000};

double read_height(Table& table, std::string_view key, double otherwise) {
    const Value* found = table.find(key);
    return found != nullptr ? found->number(allowed::coordinate) : otherwise;
}

/// By the meteorological definition, a black object is lost against the sky at 2% contrast.
float read_fog_density(Table& table, float otherwise) {
    constexpr double depth_at_visibility = 3.912;
    const Value* given = table.find_one_of({"density", "visibility"});
    if (given == nullptr) {
        return otherwise;
    }
    return static_cast<float>(given->key == "density" ? given->number(extinction)
                                                      : depth_at_visibility / given->number({0.01, 1e9}));
}

FogVolume read_fog_volume(const Value& value) {
    Table table(value);
    FogVolume volume;
    volume.shape = table.choice("shape", volume.shape, {"ellipsoid", "box"});
    volume.center = to_array(table.numbers("position", dvec3(0), allowed::coordinate));
    volume.size = to_array(table.numbers("size", vec3(1), {1e-3, 1e6}));
    volume.turn = table.angle("turn", 0, allowed::degrees);
    volume.density = read_fog_density(table, volume.density);
    volume.albedo = to_array(read_color(table, "albedo", to_glm(volume.albedo)));
    table.finish();
    return volume;
}

Fog read_fog(const Value& value) {
    Table table(value);
    Fog fog;
    fog.density = read_fog_density(table, fog.density);
    fog.height = read_height(table, "height", fog.height);
    fog.falloff = table.number("falloff", fog.falloff, {1e-3, 1e6});
    fog.albedo = to_array(read_color(table, "albedo", to_glm(fog.albedo)));
    fog.anisotropy = table.number("anisotropy", fog.anisotropy, {-0.95, 0.95});
    if (const Value* volumes = table.find("volumes")) {
        for (const Value& volume : volumes->list(0, most_fog_volumes)) {
            fog.volumes.push_back(read_fog_volume(volume));
        }
    }
    table.finish();
    return fog;
}

Clouds read_clouds(const Value& value) {
    Table table(value);
    Clouds clouds;
    clouds.coverage = table.number("coverage", 0.3F, allowed::share);
    clouds.base = read_height(table, "base", clouds.base);
    clouds.thickness = table.number("thickness", clouds.thickness, {1, 2e4});
    clouds.size = table.number("size", clouds.size, {1, 1e5});
    clouds.density = table.number("density", clouds.density, {1e-6, 10});
    clouds.seed = table.whole_number("seed", 0, allowed::seed);
    table.finish();
    return clouds;
}

std::optional<TimeOfDay> read_time_of_day(Table& table) {
    const bool is_given = std::ranges::any_of(std::array{"hour", "hours_per_second", "latitude", "day"},
                                              [&](const char* key) { return table.find(key) != nullptr; });
    const TimeOfDay usual;
    const TimeOfDay clock{.hour = table.number("hour", static_cast<float>(usual.hour), {0, 24}),
                          .hours_per_second = table.number("hours_per_second", 0, {-1000, 1000}),
                          .latitude = table.angle("latitude", static_cast<float>(usual.latitude), {-90, 90}),
                          .day = table.number("day", static_cast<float>(usual.day), {0, 366})};
    return is_given ? std::optional(clock) : std::nullopt;
}

Weather read_weather(const Value& value) {
    Table table(value);
    Weather weather{.time_of_day = read_time_of_day(table)};
    Atmosphere& air = weather.atmosphere;
    air.haze = table.number("haze", air.haze, {0, 50});
    air.altitude = table.number("altitude", air.altitude, {1, 5e4});
    air.ground_color = to_array(read_color(table, "ground_color", to_glm(air.ground_color)));
    weather.wind = to_array(table.numbers("wind", vec3(0), {-1000, 1000}));
    weather.rain = table.number("rain", 0, allowed::share);
    weather.snow = table.number("snow", 0, allowed::share);
    if (const Value* fog = table.find("fog")) {
        weather.fog = read_fog(*fog);
    }
    if (const Value* clouds = table.find("clouds")) {
        weather.clouds = read_clouds(*clouds);
    }
    table.finish();
    return weather;
}

void read_water(const Value& value, Material& material) {
    Table table(value);
    material.waves = {.height = table.number("wave_height", 0.02F, {0, 100}),
                      .length = table.number("wave_length", Waves().length, {1e-3, 1e4}),
                      .shore = table.number("shore", 0.1F, {0, 1e3})};
    const vec2 flow = table.numbers("flow", vec2(0), {-1000, 1000});
    material.waves.flow = {flow.x, flow.y};
    material.attenuation_color = to_array(read_color(table, "color", {0.55F, 0.82F, 0.8F}));
    material.attenuation_distance = table.number("depth", 1, allowed::length_or_infinity);
    table.finish();
    material.base_color = {1, 1, 1, 1};
    material.metallic = material.roughness = 0;
    material.transmission = material.specular = 1;
    material.solid = material.double_sided = true;
    material.ior = 1.333F;
}

}  // namespace

LivingTables::LivingTables(Table& root)
    : weather(root.find("weather")),
      particles(root.find("particles")),
      ruins(root.find("ruins")),
      destruction(root.find("destruction")) {}

void LivingTables::read_into(Builder& builder) const {
    if (weather != nullptr) {
        builder.scene.weather = std::make_shared<Weather>(read_weather(*weather));
    }
    if (particles != nullptr || ruins != nullptr || destruction != nullptr) {
        read_effects(*this, builder);
    }
}

void read_living_keys(Table& table, Material& material, const Builder& builder) {
    if (const Value* water = table.find("water")) {
        read_water(*water, material);
    }
    if (const Value* ruined = table.find("ruined")) {
        material.ruined = static_cast<Index>(resolve(*ruined, "material", builder.material_definitions));
    }
}

}  // namespace dapple::scene_file
