#include "io/ies.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>
#include <span>

#include "base/log.h"

namespace dapple {
namespace {

constexpr std::size_t most_angles = 2048;
constexpr double largest_number = 1e12;

/// Commas are in the standard. The last is the mark that DOS puts at the end of a file.
constexpr std::string_view separators = " \t\n,\x1A";

/// Upper case, with any style of line ending as a line feed. Dropping zero bytes also reads UTF-16.
std::string plain_text(std::string_view bytes) {
    std::string text;
    for (const char letter : bytes) {
        if (letter == '\r') {
            text += '\n';
        } else if (letter != '\0' && static_cast<unsigned char>(letter) < 128) {
            text += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        }
    }
    return text;
}

/// The numbers after the TILT line, which may be broken into lines anywhere.
class Numbers {
public:
    explicit Numbers(std::string_view text) : rest(text) {}

    double next(std::string_view what) {
        rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
        if (rest.empty()) {
            fail("it is cut short in its {}", what);
        }
        const std::string_view word = rest.substr(0, rest.find_first_of(separators));
        rest.remove_prefix(word.size());
        const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
        double value = 0;
        const auto [end, problem] =
            std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), value);
        if (problem != std::errc() || end != std::to_address(digits.end()) || !(std::abs(value) <= largest_number)) {
            fail("'{:.20}' in its {} is not a usable number", word, what);
        }
        return value;
    }

    std::size_t count(std::string_view what, std::size_t least) {
        const double value = next(what);
        if (value != std::floor(value) || value < static_cast<double>(least) || value > most_angles) {
            fail("its {} is {:g}, but must be a whole number from {} to {}", what, value, least, most_angles);
        }
        return static_cast<std::size_t>(value);
    }

    std::vector<double> list(std::string_view what, std::size_t length) {
        std::vector<double> values;
        while (values.size() < length) {
            values.push_back(next(what));
        }
        return values;
    }

    std::vector<double> angles(std::string_view what, std::size_t length, double most) {
        std::vector<double> values = list(what, length);
        const auto too_close = [](double first, double second) { return second < first + 0.001; };
        if (values.front() < 0 || values.back() > most ||
            std::ranges::adjacent_find(values, too_close) != values.end()) {
            fail("its {} must rise, from 0 or more to at most {:g} degrees", what, most);
        }
        return values;
    }

private:
    std::string_view rest;
};

/// Tilt factors say how a lamp's output changes when it is not mounted as it was measured. They are skipped.
Numbers numbers_after_tilt(std::string_view text) {
    while (!text.empty()) {
        std::string line(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
        if (line.starts_with("TILT=")) {
            Numbers numbers(text);
            if (line == "TILT=INCLUDE") {
                numbers.next("tilt data");
                numbers.list("tilt data", 2 * numbers.count("number of tilt angles", 0));
            }
            return numbers;
        }
    }
    fail("it is not an IES LM-63 file: it has no line that starts with TILT=");
}

/// The measured plane that gives each azimuth of the whole circle, by the symmetry that the angles' range implies.
std::map<double, std::size_t> planes_around(const std::vector<double>& measured) {
    std::map<double, std::size_t> planes;
    if (measured.size() == 1) {
        return {{0, 0}};
    }
    const bool quarter = measured.front() == 0 && measured.back() == 90;
    const bool half = measured.front() == 0 && measured.back() == 180;
    const bool turned_half = measured.front() == 90 && measured.back() == 270;
    if (!quarter && !half && !turned_half && !(measured.front() == 0 && measured.back() > 180)) {
        fail("its horizontal angles run from {:g} to {:g}; type C runs from 0 to 90, 180 or 360, or from 90 to 270",
             measured.front(), measured.back());
    }
    const auto add = [&](double degrees, std::size_t plane) {
        constexpr double steps = 1000;  // Per degree, so that an angle and its mirror image's mirror image are equal
        planes.emplace(std::round((degrees < 0 ? degrees + 360 : degrees) * steps) / steps, plane);
    };
    for (std::size_t plane = 0; plane < measured.size(); ++plane) {
        add(measured[plane], plane);
        if (quarter || half) {
            add(360 - measured[plane], plane);
        }
        if (quarter || turned_half) {
            add(180 - measured[plane], plane);
        }
        if (quarter) {
            add(180 + measured[plane], plane);
        }
    }
    if (!planes.contains(0)) {
        fail("its horizontal angles run from 90 to 270 without one at 180");
    }
    add(360, planes[0]);
    return planes;
}

float to_radians(double degrees) {
    return static_cast<float>(degrees / 180 * std::numbers::pi);
}

}  // namespace

Luminaire parse_ies(std::string_view bytes) {
    const std::string text = plain_text(bytes);
    Numbers numbers = numbers_after_tilt(text);
    numbers.list("lamp count and lumens", 2);
    double multiplier = numbers.next("candela multiplier");
    const std::size_t vertical_count = numbers.count("number of vertical angles", 2);
    const std::size_t horizontal_count = numbers.count("number of horizontal angles", 1);
    if (const double type = numbers.next("photometric type"); type != 1) {
        fail("its photometric type is {:g}; only type C (1) is read, not B (2) or A (3)", type);
    }
    numbers.list("units and size", 4);
    // The second is a factor only in the editions that do not yet name the standard. Some writers leave either at 0.
    const std::vector<double> ballast = numbers.list("ballast factors and watts", 3);
    const bool early_edition = !text.substr(0, text.find('\n')).contains("LM-63");
    multiplier *= (ballast[0] > 0 ? ballast[0] : 1) * (early_edition && ballast[1] > 0 ? ballast[1] : 1);

    const std::vector<double> vertical = numbers.angles("vertical angles", vertical_count, 180);
    const std::vector<double> horizontal = numbers.angles("horizontal angles", horizontal_count, 360);
    const std::vector<double> values = numbers.list("candela values", vertical_count * horizontal_count);
    const double peak = std::ranges::max(values);
    if (peak <= 0 || !(peak * multiplier > 0 && peak * multiplier <= largest_number)) {
        fail("its brightest direction has {:g} candela; that must be above 0 and at most {:g}", peak * multiplier,
             largest_number);
    }

    Luminaire luminaire{.candela = static_cast<float>(peak * multiplier)};
    LightProfile& profile = luminaire.profile;
    std::ranges::transform(vertical, std::back_inserter(profile.polar_angles), to_radians);
    for (const auto& [degrees, plane] : planes_around(horizontal)) {
        profile.azimuths.push_back(to_radians(degrees));
        for (const double value : std::span(values).subspan(plane * vertical_count, vertical_count)) {
            profile.factors.push_back(static_cast<float>(std::max(value, 0.0) / peak));  // Noise dips below zero
        }
    }
    return luminaire;
}

}  // namespace dapple
