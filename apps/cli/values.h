#pragma once

#include <string_view>

#include "options.h"

// The text of an option's value, as a value. Each throws UsageError, saying what it expected.
namespace dapple::cli {

inline constexpr std::uint32_t longest_picture_side = 16384;
inline constexpr std::int64_t last_frame_number = 100'000'000;

double parse_number(std::string_view text, double least, double most);
std::int64_t parse_whole_number(std::string_view text, std::int64_t least, std::int64_t most);

/// Degrees, as radians.
double parse_angle(std::string_view text, double least, double most);

Size parse_size(std::string_view text);
Double3 parse_point(std::string_view text);
Float2 parse_shift(std::string_view text);
FrameRange parse_frames(std::string_view text);
Background parse_background(std::string_view text);
EnvironmentSource parse_environment(std::string_view text);
std::string parse_device(std::string_view text);

/// Names between commas, which are added to the options.
void parse_outputs(std::string_view text, OutputOptions& outputs);
ClassRule parse_class(std::string_view text);

/// KEY=VALUE, checked against the settings.
std::pair<std::string, std::string> parse_setting(std::string_view text);

/// The number, if the text is nothing but digits.
std::optional<std::size_t> as_index(std::string_view text);

}  // namespace dapple::cli
