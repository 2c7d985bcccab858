// Plain rows of pixels, and the two formats that are little more: TGA and BMP, which older models are full of.
#include "io/image/packed_pixels.h"

#include <algorithm>
#include <cmath>

#include "io/image/codecs.h"

namespace dapple {
namespace {

void require_pixel_size(std::uint32_t bytes) {
    if (bytes < 1 || bytes > 4) {
        fail("its pixels are not of 8, 16, 24 or 32 bits");
    }
}

std::uint32_t little_endian(Bytes bytes) {
    std::uint32_t number = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        number |= std::uint32_t{bytes[index]} << (index * 8);
    }
    return number;
}

std::vector<std::uint32_t> read_palette(ByteReader& reader, std::size_t count, std::uint32_t entry_bytes) {
    require_pixel_size(entry_bytes);
    ByteReader entries(reader.take(count * entry_bytes));
    std::vector<std::uint32_t> palette(count);
    std::ranges::generate(palette, [&] { return little_endian(entries.take(entry_bytes)); });
    return palette;
}

// Each packet is a count with either that many pixels, or one pixel to repeat.
std::vector<std::uint8_t> expand_runs(ByteReader& reader, std::size_t pixel_count, std::size_t pixel_bytes) {
    constexpr std::uint8_t repeats = 0x80;
    std::vector<std::uint8_t> pixels;
    while (pixels.size() < pixel_count * pixel_bytes) {
        const auto code = reader.read<std::uint8_t>();
        const std::size_t count = (code % repeats) + 1U;
        const Bytes packet = reader.take((code >= repeats ? 1 : count) * pixel_bytes);
        for (std::size_t copy = 0; copy < (code >= repeats ? count : 1); ++copy) {
            pixels.insert(pixels.end(), packet.begin(), packet.end());
        }
    }
    return pixels;
}

// In both formats, many writers leave zero in a fourth channel that they do not mean as alpha.
Image opaque_if_blank(Image image) {
    std::vector<std::uint8_t>& texels = image.levels[0];
    for (std::size_t alpha = 3; alpha < texels.size(); alpha += 4) {
        if (texels[alpha] != 0) {
            return image;
        }
    }
    for (std::size_t alpha = 3; alpha < texels.size(); alpha += 4) {
        texels[alpha] = 0xFF;
    }
    return image;
}

}  // namespace

PixelLayout rgb_layout(std::uint32_t bytes) {
    PixelLayout layout{.bytes = bytes};
    for (std::uint32_t channel = 0; channel < bytes; ++channel) {
        layout.masks.at(channel) = 0xFFU << (channel * 8);
    }
    return layout;
}

PixelLayout bgr_layout(std::uint32_t bytes) {
    constexpr std::array<std::array<std::uint32_t, 4>, 4> masks{{{0xFF, 0xFF, 0xFF, 0},
                                                                 {0x7C00, 0x3E0, 0x1F, 0},
                                                                 {0xFF0000, 0xFF00, 0xFF, 0},
                                                                 {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}};
    require_pixel_size(bytes);
    return {.bytes = bytes, .masks = masks.at(bytes - 1)};
}

Image unpack_pixels(Bytes pixels, Size size, const PixelLayout& layout, limits::Budget& budget) {
    require_pixel_size(layout.bytes);
    const std::size_t row_bytes = std::size_t{size.width} * layout.bytes;
    const std::size_t pitch = (row_bytes + layout.row_alignment - 1) / layout.row_alignment * layout.row_alignment;
    pixels = slice(pixels, 0, (pitch * (size.height - 1)) + row_bytes);
    std::array<float, 4> scales{};
    std::ranges::transform(layout.masks, scales.begin(),
                           [](std::uint32_t mask) { return mask == 0 ? 0 : 255 / static_cast<float>(mask); });

    Image image = blank_texture(size.width, size.height, budget);
    auto output = image.levels[0].begin();
    for (std::size_t y = 0; y < size.height; ++y) {
        const Bytes row = pixels.subspan((layout.bottom_up ? size.height - 1 - y : y) * pitch, row_bytes);
        for (std::size_t start = 0; start < row_bytes; start += layout.bytes) {
            std::uint32_t pixel = little_endian(row.subspan(start, layout.bytes));
            if (!layout.palette.empty()) {
                if (pixel >= layout.palette.size()) {
                    fail("it uses colour {} of a palette of {}", pixel, layout.palette.size());
                }
                pixel = layout.palette[pixel];
            }
            for (std::size_t channel = 0; channel < 4; ++channel) {
                const float value = static_cast<float>(pixel & layout.masks[channel]) * scales[channel];
                *output++ = channel == 3 && layout.masks[3] == 0 ? 0xFF : static_cast<std::uint8_t>(std::rint(value));
            }
        }
    }
    return image;
}

Image decode_tga(Bytes bytes, limits::Budget& budget) {
    enum class Kind : std::uint8_t { indexed = 1, color = 2, grey = 3 };
    constexpr std::uint8_t run_length_encoded = 8;
    constexpr std::uint8_t top_down = 0x20;
    ByteReader reader(bytes);
    const auto comment_length = reader.read<std::uint8_t>();
    const bool has_palette = reader.read<std::uint8_t>() != 0;
    const auto type = reader.read<std::uint8_t>();
    const auto [first_entry, entry_count] = reader.read<std::array<std::uint16_t, 2>>();
    const std::uint32_t entry_bytes = (reader.read<std::uint8_t>() + 1U) / 8;
    const auto [left, bottom, width, height] = reader.read<std::array<std::uint16_t, 4>>();
    const std::uint32_t pixel_bytes = (reader.read<std::uint8_t>() + 1U) / 8;
    const auto descriptor = reader.read<std::uint8_t>();
    reader.take(comment_length);
    const auto kind = static_cast<Kind>(type % run_length_encoded);
    if (kind < Kind::indexed || kind > Kind::grey || (kind == Kind::indexed && !has_palette)) {
        fail("it has TGA image type {}, which is not indexed, colour or grey", type);
    }

    std::vector<std::uint32_t> palette;
    if (has_palette) {
        palette = read_palette(reader, entry_count, entry_bytes);
        palette.insert(palette.begin(), first_entry, 0);
    }
    PixelLayout layout = bgr_layout(pixel_bytes);
    layout.bottom_up = (descriptor & top_down) == 0;
    if (kind == Kind::indexed) {
        layout.masks = bgr_layout(entry_bytes).masks;
        layout.palette = std::move(palette);
    } else if (kind == Kind::grey) {
        layout.masks = {0xFF, 0xFF, 0xFF, pixel_bytes == 2 ? 0xFF00U : 0};
    }
    const Size size = limits::checked_image_size(width, height);
    const std::vector<std::uint8_t> expanded =
        type >= run_length_encoded ? expand_runs(reader, size.area(), pixel_bytes) : std::vector<std::uint8_t>();
    return opaque_if_blank(unpack_pixels(expanded.empty() ? reader.rest() : expanded, size, layout, budget));
}

Image decode_bmp(Bytes bytes, limits::Budget& budget) {
    constexpr std::size_t file_header_size = 14;
    constexpr std::uint32_t least_header_size = 40;
    constexpr std::uint32_t header_size_with_alpha = 56;
    constexpr std::uint32_t bit_fields = 3;
    ByteReader reader(bytes, file_header_size - 4);
    const auto [pixel_offset, header_size] = reader.read<std::array<std::uint32_t, 2>>();
    const auto [width, height] = reader.read<std::array<std::int32_t, 2>>();
    const auto [planes, bits] = reader.read<std::array<std::uint16_t, 2>>();
    const auto [compression, byte_count, x_density, y_density, colors, important] =
        reader.read<std::array<std::uint32_t, 6>>();
    if (header_size < least_header_size || (compression != 0 && compression != bit_fields)) {
        fail("it is a compressed or OS/2 bitmap, which is not read; save it as PNG");
    }
    PixelLayout layout = bgr_layout(bits / 8U);
    layout.row_alignment = 4;
    layout.bottom_up = height > 0;
    if (compression == bit_fields) {
        const auto [red, green, blue] = reader.read<std::array<std::uint32_t, 3>>();
        layout.masks = {red, green, blue, header_size >= header_size_with_alpha ? reader.read<std::uint32_t>() : 0};
    } else if (layout.bytes == 1) {
        constexpr std::uint32_t full_palette = 256;
        ByteReader entries(bytes, file_header_size + header_size);
        layout.palette = read_palette(entries, colors == 0 ? full_palette : colors, 4);
        layout.masks = bgr_layout(3).masks;
    }
    const Size size = limits::checked_image_size(width, std::abs(std::int64_t{height}));
    return opaque_if_blank(unpack_pixels(ByteReader(bytes, pixel_offset).rest(), size, layout, budget));
}

}  // namespace dapple
