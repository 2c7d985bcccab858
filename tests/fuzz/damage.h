#pragma once

#include <array>
#include <random>
#include <string>

namespace dapple {

/// Replaces one number in a text with a small or an awkward one. Unlike a random byte, this leaves the syntax whole,
/// so the damage reaches the code behind the parser.
inline void replace_a_number(std::string& text, std::minstd_rand& random) {
    constexpr std::array awkward{"-1",         "0.5",        "255",           "65536", "2147483648", "4294967295",
                                 "4294967296", "1073741825", "1099511627775", "1e38",  "1e-45",      "-1e308",
                                 "5120",       "5121",       "5122",          "5123",  "5125",       "5126",
                                 "[]",         "{}",         "true",          "\"\""};
    constexpr std::string_view digits = "0123456789.";
    std::size_t start = text.empty() ? 0 : random() % text.size();
    // Digits inside a word or inside base64 are not a number.
    do {
        start = text.find_first_of(digits, start + 1);
    } while (start != std::string::npos && !std::string_view(":[, -").contains(text[start - 1]));
    if (start != std::string::npos) {
        const std::string number =
            random() % 2 == 0 ? std::to_string(random() % 16) : awkward.at(random() % awkward.size());
        text.replace(start, text.find_first_not_of(digits, start) - start, number);
    }
}

}  // namespace dapple
