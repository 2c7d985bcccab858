#include "shading/weather/media.h"

#include "geometry/features.h"
#include "shading/weather/air.h"
#include "shading/weather/cloud_noise.h"
#include "shading/weather/passes.h"
#include "shading_shaders.h"

namespace dapple {
namespace {

constexpr vec3 sun_above_air = 128000.0F * vec3(0.98F, 1, 1.05F);  // Lux, a little bluer than daylight
/// A full moon's 0.3 lux, as blue as it looks to an eye that is adapted to the dark.
constexpr vec3 moon_above_air = 0.3F * vec3(0.72F, 1, 1.55F);

// The sines of the sun's elevation below which the moon counts, and below which it is the one that casts shadows.
constexpr float moonrise = -0.03F;
constexpr float clouds_go_dark = -0.06F;

constexpr Size clear_map_size{256, 128};
constexpr Size cloudy_map_size{768, 384};

/// While the sky changes little from frame to frame, one in so many rows of its map is painted in each.
constexpr uint rows_per_turn = 8;
constexpr double gradual_seconds = 0.11;
constexpr float gradual_turn = 0.002F;  // Radians of the sun
constexpr double parallax_metres = 20;

constexpr float clouds_per_period = 8;

/// Drops and flakes beyond the particles: a downpour leaves 10 km of visibility, and a blizzard 3 km.
constexpr float rain_extinction = 3.5e-4F;
constexpr float snow_extinction = 1.3e-3F;

}  // namespace

MediaTable read(const Media& media) {
    MediaTable table = media.table;
    table.air.depths = read(media.air_depths);
    table.air.glows = read(media.glows);
    table.air.skylights = read(media.skylights);
    table.fog.bodies = read(media.bodies);
    table.clouds.cover = read(media.cover);
    table.clouds.billows = read(media.billows);
    table.clouds.depths = read(media.cloud_depths);
    return table;
}

void Media::follow_fog(FrameGraph& graph, const Fog& before) {
    const Fog& fog = weather.fog;
    table.fog = {.albedo = to_glm(fog.albedo),
                 .density = fog.density,
                 .height = static_cast<float>(fog.height - now.origin.y),
                 .falloff = fog.falloff,
                 .anisotropy = fog.anisotropy,
                 .body_count = static_cast<uint>(fog.volumes.size())};
    features = now.weather && (now.is_sky || has_fog()) ? MEDIA : 0;
    if (features == 0) {
        bodies = {};
    } else if (!bodies || fog.volumes != before.volumes) {
        std::vector<FogBody> list;
        list.reserve(fog.volumes.size());
        for (const FogVolume& volume : fog.volumes) {
            list.push_back({.center = to_glm(volume.center) - now.origin,
                            .density = volume.density,
                            .inverse_half_size = 2.0F / to_glm(volume.size),
                            .is_box = volume.shape == FogShape::box ? 1U : 0U,
                            .albedo = to_glm(volume.albedo),
                            .turn = {std::cos(volume.turn), std::sin(volume.turn)}});
        }
        list.emplace_back();  // lavapipe loads one past the last
        bodies = graph.upload(list);
    }
}

void Media::follow_air(FrameGraph& graph) {
    const Atmosphere& air = weather.atmosphere;
    const AirTable before = table.air;
    table.air.haze = air.haze + (rain_extinction * weather.rain + snow_extinction * weather.snow) / AEROSOL_EXTINCTION;
    table.air.ground_color = to_glm(air.ground_color);
    if (!air_depths || table.air.haze != before.haze || table.air.ground_color != before.ground_color) {
        air_depths = glows = skylights = {};
        table.air.foot = vec3(0);
        const auto make = [&](uint which, uvec2 size) {
            const Buffer<vec4> made = graph.persistent<vec4>(std::size_t{size.x} * size.y);
            graph.compute("sky.tables", shaders::weather_air_tables, Size{size.x, size.y},
                          WeatherAirTables{read(*this).air, write(made), which});
            return made;
        };
        air_depths = make(AIR_DEPTHS, AIR_DEPTHS_SIZE);
        glows = make(AIR_GLOWS, AIR_GLOWS_SIZE);
        skylights = make(AIR_SKYLIGHTS, AIR_GLOWS_SIZE);
    }
    table.air.foot = dvec3(now.camera.x, -air.altitude, now.camera.z) - now.origin;
}

void Media::place_luminaries() {
    const std::optional<TimeOfDay>& clock = weather.time_of_day;
    const vec3 toward = glm::normalize(clock ? to_glm(toward_sun_at(*clock, now.time)) : now.toward_sun);
    AirTable& air = table.air;
    const bool is_night = clock && toward.y < moonrise;
    air.sun = {toward, sun_above_air * now.intensity};
    air.moon = {-toward, is_night ? moon_above_air * now.intensity : vec3(0)};
    air.stars = is_night ? now.intensity : 0;
    air.pole = clock ? vec3(0, std::sin(clock->latitude), -std::cos(clock->latitude)) : vec3(0);

    const Luminary light = is_night && toward.y < clouds_go_dark ? air.moon : air.sun;
    table.clouds.light = light;
    const float height = weather.atmosphere.altitude;
    const vec3 share =
        glm::exp(-air_depth_from(height, light.toward.y, air.haze)) * share_above_horizon(height, light.toward.y);
    // Where the sun moves it stays among the lights even while it is down, so that dusk needs no new shaders.
    constexpr float least_share = 1e-12F;
    const vec3 irradiance = light.irradiance * glm::max(share, clock ? least_share : 0);
    sun.reset();
    if (irradiance != vec3(0)) {
        sun = Sun{light.toward, 0.5F * SUN_RADIUS * SUN_RADIUS, irradiance, LIGHT_CASTS_SHADOWS | LIGHT_IN_SKY};
    }
}

void Media::follow_clouds(FrameGraph& graph, const Clouds& before, const vec3& light_before) {
    const Clouds& clouds = weather.clouds;
    CloudTable& own = table.clouds;
    const dvec3 wind = to_glm(weather.wind);
    own.period = clouds.size * clouds_per_period;
    own.drift = glm::mod(dvec2(now.origin.x, now.origin.z) - dvec2(wind.x, wind.z) * now.time, double{own.period});
    own.rise = static_cast<float>(glm::mod(0.3 * glm::length(wind) * now.time, double{own.period}));
    own.base = static_cast<float>(clouds.base - now.origin.y);
    own.thickness = clouds.thickness;
    own.density = clouds.density * (1 + 1.5F * glm::smoothstep(0.7F, 1.0F, clouds.coverage));
    own.coverage = clouds.coverage;
    if (!now.is_sky || clouds.coverage <= 0) {
        cover = billows = {};
        cloud_depths = {};
        return;
    }
    if (!cover || clouds.seed != before.seed) {
        cover = graph.upload(cloud_cover(clouds.seed));
        billows = graph.upload(cloud_billows());
    }
    if (!cloud_depths || clouds != before || own.light.toward != light_before) {
        const std::size_t count = std::size_t{CLOUD_DEPTHS_SIZE.x} * CLOUD_DEPTHS_SIZE.y * CLOUD_DEPTHS_SIZE.z;
        cloud_depths = cloud_depths ? cloud_depths : graph.persistent<uint>(count);
        graph.compute("clouds.shadow", shaders::weather_cloud_depths, Threads{count},
                      WeatherCloudDepths{read(*this).clouds, write(cloud_depths)});
    }
}

void Media::paint_sky(FrameGraph& graph, bool is_gradual) {
    const Size size = has_clouds() ? cloudy_map_size : clear_map_size;
    if (!sky_map || sky_map_size != size) {
        sky_map = graph.persistent<vec3>(size.area());
        sky_map_size = size;
        is_gradual = false;
    }
    const uint step = is_gradual ? rows_per_turn : 1;
    stale_rows = is_gradual ? stale_rows - 1 : 0;
    next_row = (next_row + 3) % step;
    const vec3 viewpoint = table.air.foot + vec3(0, weather.atmosphere.altitude, 0);
    graph.compute("sky.map", {shaders::weather_sky_map, now.weather ? SKY_MAP_WEATHER : 0},
                  Size{size.width, size.height / step},
                  WeatherSkyMap{read(*this), write(sky_map), to_glm(size), viewpoint, next_row, step});
}

bool Media::follow(FrameGraph& graph, const MediaConditions& wanted) {
    const MediaConditions was = std::exchange(now, wanted);
    const bool is_edited = now.weather != was.weather || now.is_sky != was.is_sky || now.intensity != was.intensity ||
                           now.toward_sun != was.toward_sun;
    if (!is_edited && !now.weather) {
        return false;
    }
    const ScopeEnd plain = graph.without_features();
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
    const Weather before = std::exchange(weather, now.weather.value_or(Weather()));
    const MediaTable earlier = table;
    follow_fog(graph, before.fog);
    if (now.is_sky) {
        follow_air(graph);
        place_luminaries();
    } else {
        air_depths = glows = skylights = {};
        sky_map = {};
        sun.reset();
    }
    follow_clouds(graph, before.clouds, earlier.clouds.light.toward);

    const float turn = glm::distance(table.air.sun.toward, earlier.air.sun.toward);
    const bool has_moved = turn > 0 || (has_clouds() && table.clouds.drift != earlier.clouds.drift);
    const double strayed = has_clouds() ? glm::length((now.camera - painted_from) * dvec3(1, 0, 1)) : 0;
    if (is_edited || has_moved || strayed > parallax_metres) {
        stale_rows = rows_per_turn;
        painted_from = now.camera;
    }
    if (now.is_sky && stale_rows > 0) {
        paint_sky(graph, !is_edited && turn < gradual_turn && std::abs(now.time - was.time) < gradual_seconds &&
                             strayed < 4 * parallax_metres);
    }
    changes += is_edited || turn > 0 ? 1 : 0;
    return is_edited || has_moved;
}

}  // namespace dapple
