#pragma once

#include <atomic>
#include <cstdint>

#include "base/log.h"
#include "dapple/types.h"

// A few bytes of a file can claim any size, so each claim is checked before memory is set aside for it.
namespace dapple::limits {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// A fuzzer counts a slow or large run as a finding, so it meets the same checks at smaller sizes.
inline constexpr std::uint64_t image_pixels = 1U << 18U;
inline constexpr std::uint64_t model_bytes = 1U << 24U;
#else
inline constexpr std::uint64_t image_pixels = 1U << 29U;  ///< A 32K panorama
inline constexpr std::uint64_t model_bytes = std::uint64_t{32} << 30U;
#endif
inline constexpr std::uint64_t image_side = 32768;
inline constexpr std::uint64_t elements = 1U << 30U;          ///< Vertices, indices or keys in one list
inline constexpr std::uint64_t implied_elements = 1U << 24U;  ///< Zeros that take no room in the file
inline constexpr std::uint64_t json_depth = 256;

inline Size checked_image_size(std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0) {
        fail("its size, {} x {}, is not positive", width, height);
    }
    const Size size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    if (std::cmp_greater(width, image_side) || std::cmp_greater(height, image_side) || size.area() > image_pixels) {
        fail("its size, {} x {}, is over the limit of {} on a side and {} pixels", width, height, image_side,
             image_pixels);
    }
    return size;
}

/// Counts what one model unpacks to, from any thread.
class Budget {
public:
    void spend(std::uint64_t bytes) {
        if (bytes > model_bytes || spent_.fetch_add(bytes) + bytes > model_bytes) {
            fail("the model unpacks to more than the limit of {} MiB", model_bytes >> 20U);
        }
    }

private:
    std::atomic<std::uint64_t> spent_ = 0;
};

}  // namespace dapple::limits
