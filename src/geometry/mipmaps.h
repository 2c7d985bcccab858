#pragma once

#include <cstdint>
#include <span>

#include "dapple/image.h"

namespace dapple {

/// What an image's channels mean, which decides how texels are averaged.
enum class TexelEncoding {
    linear,
    srgb,
    covered_srgb,  ///< Alpha is coverage, so the colour of what is cut away must not bleed into what is left
    normal,        ///< Alpha is replaced by the standard deviation of the tilts within the texel
};

/// Writes the mip levels of an rgba8 image from `first_level` on, making those that the image lacks.
void write_levels(const Image& image, TexelEncoding encoding, std::size_t first_level,
                  std::span<const std::span<std::uint8_t>> targets);

}  // namespace dapple
