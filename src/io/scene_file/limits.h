#pragma once

#include <cstdint>
#include <limits>

// The limits that docs/scene-files.md states.
namespace dapple::scene_file {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// A fuzzer counts a slow or large run as a finding, so it meets the same checks at smaller sizes.
inline constexpr std::uint64_t allowance_divisor = 200;
#else
inline constexpr std::uint64_t allowance_divisor = 1;
#endif
inline constexpr std::uint64_t most_nodes = 4'000'000 / allowance_divisor;
inline constexpr std::uint64_t most_animation_keys = 20'000'000 / allowance_divisor;
inline constexpr std::uint64_t most_triangles = 10'000'000 / allowance_divisor;
inline constexpr std::uint64_t most_volume_settings = 100'000 / allowance_divisor;
inline constexpr std::uint64_t most_pattern_texels = (1U << 26U) / allowance_divisor;

inline constexpr std::size_t most_file_bytes = 16U << 20U;
inline constexpr std::size_t deepest_nesting = 16;
inline constexpr std::size_t most_dots_on_a_line = 256;
inline constexpr std::size_t longest_name = 1024;
inline constexpr std::size_t most_points = 1024;

/// The values that a number may take, both ends included.
struct Range {
    double least = 0;
    double most = 0;
};

namespace allowed {
inline constexpr Range share{0, 1};
inline constexpr Range coordinate{-1e9, 1e9};
inline constexpr Range length{1e-9, 1e9};
inline constexpr Range length_or_zero{0, 1e9};
inline constexpr Range length_or_infinity{1e-9, std::numeric_limits<double>::infinity()};
inline constexpr Range degrees{-1e6, 1e6};
inline constexpr Range seconds{0, 1e9};
inline constexpr Range brightness{0, 1e12};
inline constexpr Range seed{0, 2147483647};
}  // namespace allowed

}  // namespace dapple::scene_file
