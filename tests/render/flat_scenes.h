#pragma once

#include "test_scenes.h"

// Cards that glow in the dark, so that a picture's errors are those of its sampling alone.
namespace dapple {

/// The picture is as many metres high as it is far away. Keys for the camera may follow.
inline const std::string dark_stage = R"(
    environment = { type = "constant", radiance = 0.1 }
    patterns.checks = { type = "checker", size = [0.11, 0.11], second_color = 0.1 }
    materials.glowing = { base_color = 1, unlit = true }
    materials.checked = { pattern = "checks", unlit = true }
    [[cameras]]
    fov = 53.130102
    interpolation = "linear"
)";

/// It faces the camera, and is turned about that axis.
inline std::string glowing_card(vec2 size, float degrees, const std::string& rest) {
    static int number = 0;
    return fmt::format(R"(
        [[groups.card{0}.shapes]]
        type = "plane"
        size = [{1}, {2}]
        rotation = [90, 0, 0]
        material = "{3}"
        [[instances]]
        group = "card{0}"
        rotation = [0, 0, {4}]
        interpolation = "linear"
        {5})",
                       ++number, size.x, size.y, size.x > 1 && size.y > 1 ? "checked" : "glowing", degrees, rest);
}

/// In decibels, of the green channel's square root, with 1 as the peak.
inline double psnr_of(const RadianceImage& image, const RadianceImage& truth) {
    double squares = 0;
    for (std::size_t index = 0; index < truth.pixels.size(); ++index) {
        squares += std::pow(std::sqrt(image.pixels[index][1]) - std::sqrt(truth.pixels[index][1]), 2);
    }
    return -10 * std::log10(squares / static_cast<double>(truth.pixels.size()));
}

}  // namespace dapple
