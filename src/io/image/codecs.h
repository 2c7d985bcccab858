#pragma once

#include <vector>

#include "dapple/outputs.h"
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
std::vector<ImageChannel> decode_exr_channels(Bytes bytes);
RadianceImage decode_pfm(Bytes bytes);

std::vector<std::uint8_t> encode_png(const DisplayImage& image);
std::vector<std::uint8_t> encode_jpeg(const DisplayImage& image);
std::vector<std::uint8_t> encode_exr(const RadianceImage& image);

/// One channel of floats or of whole numbers, with an entry for each pixel.
struct ExrChannel {
    std::string name;
    const void* first = nullptr;
    std::size_t stride = 0;
    bool is_whole = false;
};
std::vector<ExrChannel> exr_channels(const RadianceImage& image);
std::vector<std::uint8_t> encode_exr_channels(Size size, std::span<const ExrChannel> channels);

std::vector<std::uint8_t> encode_pfm(const RadianceImage& image);

}  // namespace dapple
