// DDS and KTX2: headers around mip levels that a GPU can sample as they are.
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "io/image/codecs.h"
#include "io/image/packed_pixels.h"
#include "scene/texels.h"

namespace dapple {
namespace {

/// One format by each of its names. Linear and sRGB count as one, since the slot that uses an Image decides that.
struct BlockFormat {
    TexelFormat format;
    std::array<std::string_view, 2> four_character_codes;
    std::array<std::uint32_t, 2> dxgi;    ///< The first and last numbers that mean it
    std::array<std::uint32_t, 2> vulkan;  ///< Likewise
};

constexpr auto block_formats = std::to_array<BlockFormat>({
    {TexelFormat::bc1, {"DXT1"}, {70, 72}, {131, 134}},
    {TexelFormat::bc2, {"DXT3"}, {73, 75}, {135, 136}},
    {TexelFormat::bc3, {"DXT5"}, {76, 78}, {137, 138}},
    {TexelFormat::bc4, {"ATI1", "BC4U"}, {79, 80}, {139, 139}},
    {TexelFormat::bc5, {"ATI2", "BC5U"}, {82, 83}, {141, 141}},
    {TexelFormat::bc7, {}, {97, 99}, {145, 146}},
});

bool among(std::uint32_t number, const std::array<std::uint32_t, 2>& range) {
    return number >= range[0] && number <= range[1];
}

template <typename Matches>
std::optional<TexelFormat> find_block_format(const Matches& matches) {
    const auto found = std::ranges::find_if(block_formats, matches);
    return found == block_formats.end() ? std::nullopt : std::optional(found->format);
}

std::size_t checked_level_count(std::uint32_t claimed, Size size) {
    if (claimed > full_level_count(size)) {
        fail("it claims {} mip levels, more than {} x {} allows", claimed, size.width, size.height);
    }
    return std::max(claimed, 1U);
}

struct DdsHeader {
    std::array<char, 4> magic;
    std::uint32_t header_size;
    std::uint32_t flags;
    std::uint32_t height;
    std::uint32_t width;
    std::uint32_t pitch;
    std::uint32_t depth;
    std::uint32_t level_count;
    std::array<std::uint32_t, 12> unused;
    std::uint32_t pixel_flags;
    std::array<char, 4> four_character_code;
    std::uint32_t pixel_bits;
    std::array<std::uint32_t, 4> masks;
    std::uint32_t capabilities;
    std::uint32_t cube_or_volume;
    std::array<std::uint32_t, 3> reserved;
};
static_assert(sizeof(DdsHeader) == 128);

PixelLayout masked_layout(const DdsHeader& header) {
    constexpr std::uint32_t has_alpha = 0x1;
    constexpr std::uint32_t luminance = 0x20000;
    PixelLayout layout{.bytes = header.pixel_bits / 8, .masks = header.masks};
    if ((header.pixel_flags & luminance) != 0) {
        layout.masks[1] = layout.masks[2] = layout.masks[0];
    }
    layout.masks[3] = (header.pixel_flags & has_alpha) != 0 ? layout.masks[3] : 0;
    return layout;
}

PixelLayout dxgi_layout(std::uint32_t format) {
    constexpr std::array<std::uint32_t, 2> rgba{27, 29};
    constexpr std::array<std::uint32_t, 3> bgra{87, 90, 91};
    if (!among(format, rgba) && !std::ranges::contains(bgra, format)) {
        fail("it has DXGI format {}, and only BC1 to BC5, BC7 and 8-bit RGBA are read", format);
    }
    return among(format, rgba) ? rgb_layout(4) : bgr_layout(4);
}

struct Ktx2Header {
    std::array<char, 12> magic;
    std::uint32_t format;
    std::uint32_t type_size;
    std::uint32_t width;
    std::uint32_t height;
    std::uint32_t depth;
    std::uint32_t layer_count;
    std::uint32_t face_count;
    std::uint32_t level_count;
    std::uint32_t supercompression;
    std::array<std::uint32_t, 8> descriptor_ranges;
};
static_assert(sizeof(Ktx2Header) == 80);

struct Ktx2Level {
    std::uint64_t offset;
    std::uint64_t stored_size;
    std::uint64_t size;
};

// R8, R8G8, R8G8B8 and R8G8B8A8, each as UNORM and as SRGB.
PixelLayout vulkan_layout(std::uint32_t format) {
    constexpr std::array<std::uint32_t, 4> unorm_formats{9, 16, 23, 37};
    constexpr std::uint32_t to_srgb = 6;
    for (std::uint32_t channels = 1; channels <= unorm_formats.size(); ++channels) {
        if (format == unorm_formats[channels - 1] || format == unorm_formats[channels - 1] + to_srgb) {
            return rgb_layout(channels);
        }
    }
    fail("it has Vulkan format {}, and only BC1 to BC5, BC7 and 8-bit channels are read from KTX2", format);
}

std::vector<std::uint8_t> inflated(Bytes stored, std::size_t size, std::uint32_t scheme, limits::Budget& budget) {
    constexpr std::uint32_t zstandard = 2;
    constexpr std::uint32_t zlib = 3;
    budget.spend(size);
    if (scheme == 0) {
        const Bytes level = slice(stored, 0, size);
        return {level.begin(), level.end()};
    }
    if (scheme != zstandard && scheme != zlib) {
        fail("its supercompression scheme, {}, is neither Zstandard nor zlib", scheme);
    }
    std::vector<std::uint8_t> level(size);
    uLongf written = size;
    const bool whole = scheme == zstandard ? ZSTD_decompress(level.data(), size, stored.data(), stored.size()) == size
                                           : uncompress(level.data(), &written, stored.data(), stored.size()) == Z_OK &&
                                                 written == size;
    if (!whole) {
        fail("a supercompressed mip level is damaged");
    }
    return level;
}

}  // namespace

Image decode_dds(Bytes bytes, limits::Budget& budget) {
    constexpr std::uint32_t has_code = 0x4;
    ByteReader reader(bytes);
    const auto header = reader.read<DdsHeader>();
    const Size size = limits::checked_image_size(header.width, header.height);
    const std::string_view code(header.four_character_code.data(), (header.pixel_flags & has_code) != 0 ? 4 : 0);
    if (header.cube_or_volume != 0) {
        fail("it is a cube map or a volume, and a material needs a 2D image");
    }
    if (code.empty()) {
        return unpack_pixels(reader.rest(), size, masked_layout(header), budget);
    }
    const std::uint32_t dxgi = code == "DX10" ? reader.read<std::array<std::uint32_t, 5>>()[0] : 0;
    const std::optional<TexelFormat> format = find_block_format([&](const BlockFormat& known) {
        return among(dxgi, known.dxgi) || std::ranges::contains(known.four_character_codes, code);
    });
    if (!format) {
        if (code != "DX10") {
            fail("it has DDS format {:?}, and only BC1 to BC5, BC7 and packed RGBA are read", code);
        }
        return unpack_pixels(reader.rest(), size, dxgi_layout(dxgi), budget);
    }
    Image image{.size = size, .format = *format};
    for (std::size_t level = 0; level < checked_level_count(header.level_count, size); ++level) {
        const Bytes blocks = reader.take(level_bytes(*format, size, level));
        budget.spend(blocks.size());
        image.levels.emplace_back(blocks.begin(), blocks.end());
    }
    return image;
}

Image decode_ktx2(Bytes bytes, limits::Budget& budget) {
    ByteReader reader(bytes);
    const auto header = reader.read<Ktx2Header>();
    if (header.format == 0) {
        fail(
            "it is a Basis-compressed KTX2 image, which is not decoded. Replace each such file with the result of "
            "`ktx transcode --target rgba8 IN.ktx2 OUT.ktx2` (KTX-Software), or convert a whole glTF model with "
            "`gltf-transform ktxdecompress IN.glb OUT.glb`");
    }
    if (header.depth > 1 || header.layer_count > 1 || header.face_count != 1) {
        fail("it is a cube map, an array or a volume, and a material needs a 2D image");
    }
    const Size size = limits::checked_image_size(header.width, header.height);
    const auto next_level = [&](std::size_t level_size) {
        const auto level = reader.read<Ktx2Level>();
        return inflated(slice(bytes, level.offset, level.stored_size), level_size, header.supercompression, budget);
    };
    const std::optional<TexelFormat> format =
        find_block_format([&](const BlockFormat& known) { return among(header.format, known.vulkan); });
    if (!format) {
        const PixelLayout layout = vulkan_layout(header.format);
        return unpack_pixels(next_level(size.area() * layout.bytes), size, layout, budget);
    }
    Image image{.size = size, .format = *format};
    for (std::size_t level = 0; level < checked_level_count(header.level_count, size); ++level) {
        image.levels.push_back(next_level(level_bytes(*format, size, level)));
    }
    return image;
}

}  // namespace dapple
