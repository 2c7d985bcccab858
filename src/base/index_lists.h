#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

// Lists of indices, by which work follows what has changed and not what there is.
namespace dapple {

/// Each of the indices once, in rising order. All are below `count`.
std::vector<std::uint32_t> sorted_once(std::span<const std::uint32_t> indices, std::size_t count);

/// The indices whose flag, in step with them, is not 0.
std::vector<std::uint32_t> flagged(std::span<const std::uint32_t> indices, std::span<const std::uint8_t> flags);

/// A list of indices for each key, all in one array.
class IndexLists {
public:
    IndexLists() = default;

    /// `list` is called twice with a function add(key, index), and must add the same both times.
    template <typename List>
    IndexLists(std::size_t keys, const List& list) : starts(keys + 2) {
        list([&](std::size_t key, std::size_t /*index*/) { ++starts[key + 2]; });
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        indices.resize(starts.back());
        list([&](std::size_t key, std::size_t index) {
            indices[starts[key + 1]++] = static_cast<std::uint32_t>(index);
        });
    }

    std::span<const std::uint32_t> operator[](std::size_t key) const {
        return std::span(indices).subspan(starts[key], starts[key + 1] - starts[key]);
    }

private:
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> indices;
};

/// Which entries of a list have changed, for any number of readers that each keep their own place.
class ChangeLog {
public:
    struct Place {
        std::uint64_t log = 0;
        std::uint64_t position = 0;
    };

    /// For a list of that length.
    explicit ChangeLog(std::size_t length = 0);

    void add(std::span<const std::uint32_t> changed);

    [[nodiscard]] Place end() const { return {identity, forgotten + entries.size()}; }

    /// What has changed since that place, once each and in order; moves the place to the end. For a place in another
    /// log, or too far back, that is everything.
    std::vector<std::uint32_t> read(Place& place) const;

private:
    std::uint64_t identity;
    std::size_t count;
    std::uint64_t forgotten = 0;
    std::vector<std::uint32_t> entries;
};

}  // namespace dapple
