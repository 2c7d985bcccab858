#pragma once

#include <optional>
#include <vector>

#include "dapple/types.h"

// What fills the air of a scene. Lengths are in metres, and densities are extinction per metre.
namespace dapple {

struct Scene;
struct Settings;

/// The air of the `sky` environment.
struct Atmosphere {
    float haze = 1;        ///< Aerosols: 1 is a clear day, with an optical depth of 0.04 straight up
    float altitude = 200;  ///< Of the scene's y = 0, above the level ground that reaches to the horizon
    Float3 ground_color{0.2F, 0.18F, 0.16F};

    bool operator==(const Atmosphere&) const = default;
};

/// Places the sun in place of Environment::toward_sun, and adds a full moon and stars. North is -Z, and east is +X.
struct TimeOfDay {
    double hour = 12;  ///< Solar time at the scene's time 0
    double hours_per_second = 0;
    double latitude = 0.6108652;  ///< Radians north: 35 degrees
    double day = 120;             ///< Of the year

    bool operator==(const TimeOfDay&) const = default;
};

enum class FogShape { ellipsoid, box };

/// An ellipsoid is densest in its middle, and thins to nothing at its surface. A box is even.
struct FogVolume {
    FogShape shape = FogShape::ellipsoid;
    Double3 center{0, 0, 0};
    Float3 size{1, 1, 1};
    float turn = 0;  ///< Radians about +Y
    float density = 0.1F;
    Float3 albedo{0.95F, 0.95F, 0.95F};

    bool operator==(const FogVolume&) const = default;
};
inline constexpr std::size_t most_fog_volumes = 64;

/// Even up to `height`, and thinner by a factor of e for each `falloff` above.
struct Fog {
    float density = 0;
    double height = 0;
    float falloff = 30;
    Float3 albedo{0.95F, 0.95F, 0.95F};
    float anisotropy = 0.6F;  ///< The mean cosine of scattering, of the volumes too
    std::vector<FogVolume> volumes;

    bool operator==(const Fog&) const = default;
};

/// One layer, which needs the `sky` environment.
struct Clouds {
    float coverage = 0;  ///< 0 is clear, 0.3 fair, 0.7 overcast, and 1 a storm
    double base = 1200;  ///< The y of its underside
    float thickness = 1400;
    float size = 2500;  ///< Across a typical cloud
    float density = 0.04F;
    std::uint32_t seed = 0;

    bool operator==(const Clouds&) const = default;
};

/// A scene that has one also has aerial perspective, if its environment is the sky.
struct Weather {
    Atmosphere atmosphere;
    std::optional<TimeOfDay> time_of_day;
    Float3 wind{0, 0, 0};  ///< Metres a second. It carries clouds and particles
    Fog fog;
    Clouds clouds;
    float rain = 0;  ///< From 0 to 1, a downpour
    float snow = 0;

    bool operator==(const Weather&) const = default;
};

/// The scene's weather with the `weather.*` settings applied. Empty if neither asks for any.
std::optional<Weather> weather_under(const Scene& scene, const Settings& settings);

/// A unit vector, at this many seconds of the scene's time.
Double3 toward_sun_at(const TimeOfDay& clock, double time);

}  // namespace dapple
