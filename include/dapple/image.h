#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "dapple/types.h"

namespace dapple {

enum class TexelFormat { rgba8, bc1, bc2, bc3, bc4, bc5, bc7 };

/// A material's texels, top row first. The slot that uses an image decides whether it is sRGB or linear.
struct Image {
    std::string name;
    Size size;
    TexelFormat format = TexelFormat::rgba8;
    /// Mip levels, largest first. The renderer makes those of an rgba8 image that has only one.
    std::vector<std::vector<std::uint8_t>> levels;
};

/// Linear RGBA, top row first, with premultiplied alpha.
struct RadianceImage {
    Size size;
    std::vector<Float4> pixels;
};

/// Exposed and tone-mapped sRGB, top row first, with straight alpha.
struct DisplayImage {
    Size size;
    std::vector<std::array<std::uint8_t, 4>> pixels;
};

enum class ImageKind { radiance, display };

/// What a file of this name holds: radiance for .exr and .pfm, display for .png and .jpg. Throws for anything else.
ImageKind image_kind(const std::filesystem::path& file);

/// Reads .hdr, .exr or .pfm.
RadianceImage read_radiance_image(const std::filesystem::path& file);

/// The file appears under its name only when it is complete.
void write_image(const std::filesystem::path& file, const RadianceImage& image);
void write_image(const std::filesystem::path& file, const DisplayImage& image);

}  // namespace dapple
