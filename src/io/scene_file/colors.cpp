#include "io/scene_file/colors.h"

#include <glm/gtc/color_space.hpp>

#include "scene/color_temperature.h"

namespace dapple::scene_file {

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
