#include "audio/paths/air.h"

#include <algorithm>

namespace dapple::audio {
namespace {

constexpr double freezing = 273.15;

/// ISO 9613-1 at sea level: viscosity, and the relaxation of oxygen and nitrogen. In nepers of pressure a metre.
double pressure_loss(double hertz, double kelvin, double humidity) {
    const double warmth = kelvin / (freezing + 20);
    const double saturation = std::pow(10, 4.6151 - 6.8346 * std::pow(273.16 / kelvin, 1.261));
    const double vapour = 100 * humidity * saturation;  // Percent of the molecules
    const double oxygen = 24 + 4.04e4 * vapour * (0.02 + vapour) / (0.391 + vapour);
    const double nitrogen = (9 + 280 * vapour * std::exp(-4.17 * (1 / std::cbrt(warmth) - 1))) / std::sqrt(warmth);
    const double square = hertz * hertz;
    const double relaxation = 0.01275 * std::exp(-2239.1 / kelvin) / (oxygen + square / oxygen) +
                              0.1068 * std::exp(-3352 / kelvin) / (nitrogen + square / nitrogen);
    return square * (1.84e-11 * std::sqrt(warmth) + std::pow(warmth, -2.5) * relaxation);
}

}  // namespace

Air::Air(const Soundscape& soundscape) : speed(331.3 * std::sqrt(1 + soundscape.temperature / freezing)) {
    for (int band = 0; band < 4 && soundscape.air_absorbs; ++band) {
        loss[band] = static_cast<float>(
            2 * pressure_loss(sound_bands[band], soundscape.temperature + freezing, soundscape.humidity));
    }
}

vec4 Air::gains_after(double metres, float source_radius) const {
    constexpr float nearest = 0.25F;  // A head's width
    const auto distance = static_cast<float>(metres);
    return glm::exp(loss * (-0.5F * distance)) / std::max({distance, source_radius, nearest});
}

}  // namespace dapple::audio
