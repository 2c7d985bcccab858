#pragma once

#include <vector>

#include "dapple/image.h"
#include "io/bytes.h"
#include "io/limits.h"

// One function for each way in or out of each format. Their messages leave it to the caller to name the file.
namespace dapple {

/// An rgba8 image of one level, if the size is within the limits.
Image blank_texture(std::int64_t width, std::int64_t height, limits::Budget& budget);

Image decode_png(Bytes bytes, limits::Budget& budget);
Image decode_jpeg(Bytes bytes, limits::Budget& budget);
Image decode_webp(Bytes bytes, limits::Budget& budget);
Image decode_tga(Bytes bytes, limits::Budget& budget);
Image decode_bmp(Bytes bytes, limits::Budget& budget);
Image decode_dds(Bytes bytes, limits::Budget& budget);
Image decode_ktx2(Bytes bytes, limits::Budget& budget);

RadianceImage decode_hdr(Bytes bytes);
RadianceImage decode_exr(Bytes bytes);
RadianceImage decode_pfm(Bytes bytes);

std::vector<std::uint8_t> encode_png(const DisplayImage& image);
std::vector<std::uint8_t> encode_jpeg(const DisplayImage& image);
std::vector<std::uint8_t> encode_exr(const RadianceImage& image);
std::vector<std::uint8_t> encode_pfm(const RadianceImage& image);

}  // namespace dapple
