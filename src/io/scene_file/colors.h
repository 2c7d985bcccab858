#pragma once

#include "io/scene_file/value.h"

namespace dapple::scene_file {

/// Linear [r, g, b], a grey, or sRGB "#rrggbb".
vec3 color_of(const Value& value, Range range);
vec3 read_color(Table& table, std::string_view key, vec3 otherwise, Range range = allowed::share);

/// The colour of a black body at the table's `kelvin`, if it has that key, with a luminance of 1.
std::optional<vec3> read_kelvin(Table& table);

}  // namespace dapple::scene_file
