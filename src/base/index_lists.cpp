#include "base/index_lists.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace dapple {
namespace {

constexpr std::size_t word_bits = 64;

/// Sorting costs about as much for an index as scanning this many words.
constexpr std::size_t words_per_sorted_index = 16;

std::uint64_t new_log_identity() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

}  // namespace

std::vector<std::uint32_t> sorted_once(std::span<const std::uint32_t> indices, std::size_t count) {
    std::vector<std::uint32_t> result(indices.begin(), indices.end());
    if (std::ranges::adjacent_find(result, std::greater_equal()) == result.end()) {
        return result;
    }
    if (indices.size() * words_per_sorted_index < count / word_bits) {
        std::ranges::sort(result);
        result.erase(std::ranges::unique(result).begin(), result.end());
        return result;
    }
    std::vector<std::uint64_t> words((count / word_bits) + 1);
    for (const std::uint32_t index : indices) {
        words[index / word_bits] |= std::uint64_t{1} << (index % word_bits);
    }
    result.clear();
    for (std::size_t word = 0; word < words.size(); ++word) {
        for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
            result.push_back(static_cast<std::uint32_t>((word * word_bits) + std::countr_zero(bits)));
        }
    }
    return result;
}

std::vector<std::uint32_t> flagged(std::span<const std::uint32_t> indices, std::span<const std::uint8_t> flags) {
    std::vector<std::uint32_t> result;
    result.reserve(indices.size());
    for (std::size_t entry = 0; entry < indices.size(); ++entry) {
        if (flags[entry] != 0) {
            result.push_back(indices[entry]);
        }
    }
    return result;
}

ChangeLog::ChangeLog(std::size_t length) : identity(new_log_identity()), count(length) {}

void ChangeLog::add(std::span<const std::uint32_t> changed) {
    // A reader that is further behind than the list is long loses little by going through all of it.
    if (entries.size() > 4 * count) {
        forgotten += entries.size() - count;
        entries.erase(entries.begin(), entries.end() - static_cast<std::ptrdiff_t>(count));
    }
    entries.append_range(changed);
}

std::vector<std::uint32_t> ChangeLog::read(Place& place) const {
    const Place from = place;
    place = end();
    if (from.log == identity && from.position >= forgotten && from.position <= place.position) {
        return sorted_once(std::span(entries).subspan(from.position - forgotten), count);
    }
    std::vector<std::uint32_t> all(count);
    std::ranges::iota(all, 0U);
    return all;
}

}  // namespace dapple
