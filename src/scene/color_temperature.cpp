#include "scene/color_temperature.h"

#include <cmath>

namespace dapple {
namespace {

constexpr dmat3 srgb_from_xyz(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
constexpr dvec3 luminance_weights(0.2126, 0.7152, 0.0722);

/// The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley (2013).
dvec3 observer(double nanometres) {
    const auto lobe = [&](double peak, double width_below, double width_above) {
        const double offset = (nanometres - peak) / (nanometres < peak ? width_below : width_above);
        return std::exp(-offset * offset / 2);
    };
    return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

}  // namespace

vec3 black_body(double kelvin) {
    constexpr double second_radiation_constant = 1.4388e7;  // Nanometre kelvins
    dvec3 xyz(0);
    for (int nanometres = 380; nanometres <= 780; nanometres += 5) {
        const double planck = std::pow(nanometres, -5) / std::expm1(second_radiation_constant / (nanometres * kelvin));
        xyz += planck * observer(nanometres);
    }
    // Below about 1,900 K the colour lies outside sRGB.
    const dvec3 color = max(srgb_from_xyz * xyz, 0.0);
    return color / dot(color, luminance_weights);
}

mat3 white_balance(double kelvin, double tint) {
    constexpr double warmest_daylight = 4000;
    constexpr double srgb_kelvin = 6500;
    constexpr double stops_of_green_per_tint = 0.2;
    if (kelvin == srgb_kelvin && tint == 0) {
        return {1};
    }
    // Lamps are black bodies. Daylight, which sRGB's white is, lies a little to their green side.
    const dvec3 to_daylight = 1.0 / dvec3(black_body(srgb_kelvin));
    const dvec3 light =
        dvec3(black_body(kelvin)) * mix(dvec3(1), to_daylight, glm::smoothstep(warmest_daylight, srgb_kelvin, kelvin));

    const dmat3 bradford_from_xyz(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const dmat3 cones_from_srgb = bradford_from_xyz * inverse(srgb_from_xyz);
    const dmat3 srgb_from_cones = inverse(cones_from_srgb);
    dvec3 cones = cones_from_srgb * light * dvec3(1, std::exp2(tint * stops_of_green_per_tint), 1);
    cones /= dot(srgb_from_cones * cones, luminance_weights);
    const dvec3 gains = cones_from_srgb * dvec3(1) / cones;
    return dmat3(srgb_from_cones[0] * gains.x, srgb_from_cones[1] * gains.y, srgb_from_cones[2] * gains.z) *
           cones_from_srgb;
}

}  // namespace dapple
