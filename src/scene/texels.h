#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "dapple/image.h"

namespace dapple {

/// Mip levels down to one texel.
inline std::size_t full_level_count(Size size) {
    return std::bit_width(std::max(size.width, size.height));
}

/// The bytes in one mip level of an image whose largest level has this size.
inline std::size_t level_bytes(TexelFormat format, Size size, std::size_t level) {
    const std::size_t width = std::max(size.width >> level, 1U);
    const std::size_t height = std::max(size.height >> level, 1U);
    if (format == TexelFormat::rgba8) {
        return width * height * 4;
    }
    const std::size_t block_bytes = format == TexelFormat::bc1 || format == TexelFormat::bc4 ? 8 : 16;
    return ((width + 3) / 4) * ((height + 3) / 4) * block_bytes;
}

}  // namespace dapple
