#include "shading/lights/sky.h"

#include <algorithm>

#include "base/parallel.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr Size map_size{256, 128};
constexpr float sun_above_air = 128000;  // Lux

// Optical depths straight up, for red, green and blue.
constexpr vec3 molecule_depth{0.046F, 0.095F, 0.215F};
constexpr vec3 haze_depth{0.03F, 0.033F, 0.036F};
constexpr float haze_forwardness = 0.7F;
constexpr float repeated_scattering = 1.55F;  // Makes up for counting only light that is scattered once
constexpr vec3 ground_albedo{0.2F, 0.18F, 0.16F};

/// The air along a direction, in units of the air straight up (Kasten and Young 1989).
float air_mass(float height) {
    const float degrees = glm::degrees(std::asin(std::clamp(height, 0.0F, 1.0F)));
    return 1 / (std::max(height, 0.0F) + 0.50572F * std::pow(degrees + 6.07995F, -1.6364F));
}

vec3 sunlight_through(float share_of_air, const vec3& sun) {
    const float dusk = glm::smoothstep(-0.1F, 0.02F, sun.y);
    return sun_above_air * dusk * glm::exp(-(molecule_depth + haze_depth) * air_mass(sun.y) * share_of_air);
}

vec3 sky_radiance(const vec3& direction, const vec3& sun) {
    const float cosine = glm::dot(direction, sun);
    const float g = haze_forwardness;
    const float molecule_phase = 3 / (16 * pi) * (1 + cosine * cosine);
    const float haze_phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5F));
    const vec3 depth = molecule_depth + haze_depth;
    const vec3 scattered = (molecule_depth * molecule_phase * repeated_scattering + haze_depth * haze_phase) / depth;
    // Low in the sky we see air near the ground, which the sun reaches through more of the rest.
    const float share_of_air = glm::mix(0.5F, 0.2F, std::sqrt(std::max(direction.y, 0.0F)));
    const float path = std::min(air_mass(direction.y), 9.0F);
    return sunlight_through(share_of_air, sun) * scattered * (1.0F - glm::exp(-depth * path));
}

}  // namespace

vec3 sun_irradiance(const dvec3& toward_sun) {
    const vec3 sun = glm::normalize(toward_sun);
    return sunlight_through(1, sun) * glm::smoothstep(-0.01F, 0.01F, sun.y);
}

RadianceImage sky_map(const dvec3& toward_sun) {
    const vec3 sun = glm::normalize(toward_sun);
    const vec3 on_ground = sun_irradiance(toward_sun) * std::max(sun.y, 0.0F) + pi * sky_radiance({0, 1, 0}, sun);
    RadianceImage map{map_size, std::vector<Float4>(map_size.area())};
    run_jobs(map_size.height, [&](std::size_t y) {
        for (uint x = 0; x < map_size.width; ++x) {
            const vec2 uv = (vec2(x, y) + 0.5F) / vec2(to_glm(map_size));
            const float azimuth = (uv.x - 0.5F) * 2 * pi;
            const float across = std::sin(uv.y * pi);
            const vec3 direction(across * std::cos(azimuth), std::cos(uv.y * pi), across * std::sin(azimuth));
            const float ground = glm::smoothstep(0.0F, 0.25F, -direction.y);  // It fades into the horizon's haze
            const vec3 radiance = glm::mix(sky_radiance(direction, sun), on_ground * ground_albedo / pi, ground);
            map.pixels[y * map_size.width + x] = to_array(vec4(radiance, 1));
        }
    });
    return map;
}

}  // namespace dapple
