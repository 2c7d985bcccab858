#include "dapple/weather.h"

#include <algorithm>

#include "base/math.h"
#include "dapple/scene.h"
#include "dapple/settings.h"

namespace dapple {

std::optional<Weather> weather_under(const Scene& scene, const Settings& settings) {
    const float most_asked =
        std::max({settings.weather_hour, settings.weather_clouds, settings.weather_haze, settings.weather_fog,
                  settings.weather_rain, settings.weather_snow, settings.weather_wind});
    if (!scene.weather && most_asked < 0) {
        return std::nullopt;
    }
    Weather weather = scene.weather ? *scene.weather : Weather();
    const auto apply = [](float asked, float& value) { value = asked < 0 ? value : asked; };
    apply(settings.weather_clouds, weather.clouds.coverage);
    apply(settings.weather_haze, weather.atmosphere.haze);
    apply(settings.weather_fog, weather.fog.density);
    apply(settings.weather_rain, weather.rain);
    apply(settings.weather_snow, weather.snow);
    if (settings.weather_hour >= 0) {
        TimeOfDay clock = weather.time_of_day.value_or(TimeOfDay());
        clock.hour = settings.weather_hour;
        weather.time_of_day = clock;
    }
    if (settings.weather_wind >= 0) {
        const vec3 wind = to_glm(weather.wind);
        const float speed = glm::length(wind);
        weather.wind = to_array((speed > 0 ? wind / speed : vec3(1, 0, 0)) * settings.weather_wind);
    }
    return weather;
}

Double3 toward_sun_at(const TimeOfDay& clock, double time) {
    constexpr double turn = 2 * std::numbers::pi;
    constexpr double axial_tilt = 0.409;
    constexpr double spring_equinox = 80;
    const double declination = axial_tilt * std::sin(turn * (clock.day - spring_equinox) / 365.25);
    const double past_noon = turn * (clock.hour + clock.hours_per_second * time - 12) / 24;
    const dvec3 pole(0, std::sin(clock.latitude), -std::cos(clock.latitude));
    const dvec3 equator_at_noon(0, -pole.z, pole.y);
    const dvec3 on_equator = equator_at_noon * std::cos(past_noon) - dvec3(std::sin(past_noon), 0, 0);
    return to_array(on_equator * std::cos(declination) + pole * std::sin(declination));
}

}  // namespace dapple
