#include "io/scene_file/colors.h"

#include <cmath>
#include <glm/gtc/color_space.hpp>

namespace dapple::scene_file {
namespace {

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

vec3 black_body(double kelvin) {
    constexpr double second_radiation_constant = 1.4388e7;  // Nanometre kelvins
    dvec3 xyz(0);
    for (int nanometres = 380; nanometres <= 780; nanometres += 5) {
        const double planck = std::pow(nanometres, -5) / std::expm1(second_radiation_constant / (nanometres * kelvin));
        xyz += planck * observer(nanometres);
    }
    const dmat3 srgb_from_xyz(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    // Below about 1,900 K the colour lies outside sRGB.
    const dvec3 color = max(srgb_from_xyz * xyz, 0.0);
    return color / dot(color, dvec3(0.2126, 0.7152, 0.0722));
}

}  // namespace

vec3 color_of(const Value& value, Range range) {
    if (value.is<double>()) {
        return dvec3(value.number(range));
    }
    if (!value.is<std::string>()) {
        return value.numbers<3>(range);
    }
    const std::string& text = value.text();
    if (text.size() != 7 || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
        value.refuse("must be [r, g, b], a number or \"#rrggbb\", not \"{}\"", text);
    }
    const auto channel = [&](std::size_t position) { return std::stoi(text.substr(position, 2), nullptr, 16); };
    return min(convertSRGBToLinear(vec3(channel(1), channel(3), channel(5)) / 255.0F), 1.0F);
}

vec3 read_color(Table& table, std::string_view key, vec3 otherwise, Range range) {
    const Value* found = table.find(key);
    return found != nullptr ? color_of(*found, range) : otherwise;
}

std::optional<vec3> read_kelvin(Table& table) {
    const Value* kelvin = table.find("kelvin");
    return kelvin != nullptr ? std::optional(black_body(kelvin->number({1000, 25000}))) : std::nullopt;
}

}  // namespace dapple::scene_file
