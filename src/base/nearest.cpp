#include "base/nearest.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace dapple {
namespace {

// No valid name is this long, and the comparison costs the product of the two lengths.
constexpr std::size_t longest_compared = 64;

bool same_letter(char first, char second) {
    return std::tolower(static_cast<unsigned char>(first)) == std::tolower(static_cast<unsigned char>(second));
}

/// Insertions, deletions, replacements and swaps of neighbours that turn one text into the other, ignoring case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> two_above(to.size() + 1);
    std::vector<std::size_t> above(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::ranges::iota(row, 0U);
    for (std::size_t i = 0; i < from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i + 1;
        for (std::size_t j = 0; j < to.size(); ++j) {
            row[j + 1] = std::min({above[j + 1] + 1, row[j] + 1, above[j] + (same_letter(from[i], to[j]) ? 0 : 1)});
            if (i > 0 && j > 0 && same_letter(from[i], to[j - 1]) && same_letter(from[i - 1], to[j])) {
                row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
            }
        }
    }
    return row.back();
}

/// People also leave out a name's first words: "exposure" for "camera.exposure", "colour" for "base_color".
std::size_t unlikeness(std::string_view misspelt, std::string_view name) {
    std::size_t least = 2 * edit_distance(misspelt, name);
    std::size_t words_left_out = 0;
    for (std::size_t position = 0; position < name.size(); ++position) {
        if (name[position] == '.' || name[position] == '_') {
            least = std::min(least, 2 * edit_distance(misspelt, name.substr(position + 1)) + ++words_left_out);
        }
    }
    return least;
}

}  // namespace

std::string_view nearest_name(std::string_view misspelt, std::span<const std::string_view> names) {
    const auto nearest = std::ranges::min_element(
        names, {}, [&](std::string_view name) { return unlikeness(misspelt.substr(0, longest_compared), name); });
    return nearest == names.end() ? std::string_view() : *nearest;
}

bool is_slip_for(std::string_view misspelt, std::string_view name) {
    const std::size_t most_edits = name.size() < 6 ? 1 : 2;
    return edit_distance(misspelt.substr(0, longest_compared), name) <= most_edits;
}

}  // namespace dapple
