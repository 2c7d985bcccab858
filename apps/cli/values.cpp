#include "values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numbers>
#include <ranges>

#include "dapple/error.h"

namespace dapple::cli {
namespace {

// Far above the sun's radiance and any scene's size, and far enough below a float's limit to be squared.
constexpr double largest_magnitude = 1e15;

[[noreturn]] void refuse(std::string_view expected, std::string_view text) {
    throw UsageError(fmt::format("expected {}, not '{}'", expected, text));
}

template <typename Number>
std::optional<Number> as_number(std::string_view text) {
    while (text.starts_with(' ') || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    Number value{};
    const auto [end, problem] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    return problem == std::errc() && end == std::to_address(text.end()) ? std::optional(value) : std::nullopt;
}

/// Exactly `count` numbers within the limits, with one of the separators between them.
template <typename Number, std::size_t count>
std::array<Number, count> parse_list(std::string_view text, std::string_view separators, Number least, Number most,
                                     std::string_view expected) {
    std::array<Number, count> values{};
    std::string_view rest = text;
    for (std::size_t position = 0; position < count; ++position) {
        const std::size_t end = rest.find_first_of(separators);
        const std::optional<Number> value = as_number<Number>(rest.substr(0, end));
        const bool in_range = value && *value >= least && *value <= most;
        if (!in_range || (end == std::string_view::npos) != (position + 1 == count)) {
            refuse(expected, text);
        }
        values[position] = *value;
        rest = rest.substr(end + 1);
    }
    return values;
}

Float3 parse_radiance(std::string_view text, std::string_view expected) {
    return parse_list<float, 3>(text, ",", 0, static_cast<float>(largest_magnitude), expected);
}

}  // namespace

double parse_number(std::string_view text, double least, double most) {
    return parse_list<double, 1>(text, "", least, most, fmt::format("a number from {} to {}", least, most))[0];
}

std::int64_t parse_whole_number(std::string_view text, std::int64_t least, std::int64_t most) {
    return parse_list<std::int64_t, 1>(text, "", least, most,
                                       fmt::format("a whole number from {} to {}", least, most))[0];
}

double parse_angle(std::string_view text, double least, double most) {
    return parse_number(text, least, most) * std::numbers::pi / 180;
}

Size parse_size(std::string_view text) {
    const auto [width, height] = parse_list<std::uint32_t, 2>(
        text, "xX", 1, longest_picture_side, fmt::format("WIDTHxHEIGHT, each from 1 to {}", longest_picture_side));
    return {width, height};
}

Double3 parse_point(std::string_view text) {
    return parse_list<double, 3>(text, ",", -largest_magnitude, largest_magnitude, "X,Y,Z");
}

Float2 parse_shift(std::string_view text) {
    return parse_list<float, 2>(text, ",", -100, 100, "X,Y, each from -100 to 100");
}

FrameRange parse_frames(std::string_view text) {
    const std::string expected = fmt::format("FIRST:LAST, in order, from 0 to {}", last_frame_number);
    const auto [first, last] = parse_list<std::int64_t, 2>(text, ":", 0, last_frame_number, expected);
    if (last < first) {
        refuse(expected, text);
    }
    return {first, last};
}

Background parse_background(std::string_view text) {
    if (text == "transparent") {
        return {.transparent = true};
    }
    return {.radiance = parse_radiance(text, "'transparent' or R,G,B with none negative")};
}

EnvironmentSource parse_environment(std::string_view text) {
    if (text == "sky") {
        return Sky{};
    }
    if (text.find_first_not_of("0123456789.,eE+- ") == std::string_view::npos) {
        return parse_radiance(text, "a file, 'sky', or R,G,B with none negative");
    }
    return std::filesystem::path(text);
}

std::string parse_device(std::string_view text) {
    if (text != "auto" && text != "gpu" && text != "cpu" && !as_index(text)) {
        refuse("auto, gpu, cpu, or an index from 'dapple devices'", text);
    }
    return std::string(text);
}

void parse_outputs(std::string_view text, OutputOptions& outputs) {
    constexpr std::array<std::string_view, 5> known{"depth", "normal", "albedo", "motion", "ids"};
    for (const auto part : text | std::views::split(',')) {
        if (!std::ranges::contains(known, std::string_view(part))) {
            throw UsageError(fmt::format("expected some of depth, normal, albedo, motion and ids, not '{}'",
                                         std::string_view(part)));
        }
        outputs.add(std::string_view(part));
    }
}

ClassRule parse_class(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
        throw UsageError(fmt::format("expected NAME=PATTERN, as in chair=Chair*, not '{}'", text));
    }
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::pair<std::string, std::string> parse_setting(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        refuse("KEY=VALUE", text);
    }
    std::pair<std::string, std::string> change(text.substr(0, equals), text.substr(equals + 1));
    try {
        Settings().set(change.first, change.second);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return change;
}

std::optional<std::size_t> as_index(std::string_view text) {
    return text.find_first_not_of("0123456789") == std::string_view::npos ? as_number<std::size_t>(text) : std::nullopt;
}

}  // namespace dapple::cli
