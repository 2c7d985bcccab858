#pragma once

#include <array>

#include "dapple/image.h"
#include "io/bytes.h"
#include "io/limits.h"

namespace dapple {

/// Uncompressed pixels, each a little-endian number of one to four bytes.
struct PixelLayout {
    std::uint32_t bytes = 4;
    std::array<std::uint32_t, 4> masks{};  ///< Of red, green, blue and alpha. Without a mask: black, or opaque
    std::uint32_t row_alignment = 1;
    bool bottom_up = false;
    /// If there is one, each pixel is an index into it, and the masks describe its entries.
    std::vector<std::uint32_t> palette;
};

/// A byte for each channel, red first.
PixelLayout rgb_layout(std::uint32_t bytes);

/// The usual order on Windows: grey in one byte, five bits each in two, and from three on a byte each, blue first.
PixelLayout bgr_layout(std::uint32_t bytes);

Image unpack_pixels(Bytes pixels, Size size, const PixelLayout& layout, limits::Budget& budget);

}  // namespace dapple
