// The images in data/ were encoded by ImageMagick and cwebp. Each is 16 texels square: its top half is
// (200, 100, 50) and its bottom half (20, 140, 220), or the red of those if it is grey. Alpha, if any, is 102.
#include <zstd.h>

#include "io/image/codecs.h"
#include "io/image/texture.h"
#include "io/support.h"

namespace dapple {
namespace {

using namespace std::string_view_literals;

Image decode(Bytes bytes, std::string_view name = {}) {
    limits::Budget budget;
    return decode_texture(bytes, budget, name);
}

std::vector<std::uint8_t> ktx2(std::uint32_t format, std::uint32_t scheme,
                               const std::vector<std::vector<std::uint8_t>>& levels) {
    const Bytes magic = bytes_of("\xABKTX 20\xBB\r\n\x1A\n");
    std::vector<std::uint8_t> bytes(magic.begin(), magic.end());
    append<std::uint32_t>(bytes, {format, 1, 8, 4, 0, 0, 1, static_cast<std::uint32_t>(levels.size()), scheme});
    bytes.resize(80);
    std::uint64_t offset = bytes.size() + (levels.size() * 24);
    for (const std::vector<std::uint8_t>& level : levels) {
        append<std::uint64_t>(bytes, {offset, level.size(), 0});
        offset += level.size();
    }
    for (const std::vector<std::uint8_t>& level : levels) {
        append(bytes, level);
    }
    return bytes;
}

TEST(Texture, EveryEncodingGivesTheSameTexels) {
    for (const std::string_view name :
         {"palette.png", "16_bit.png", "interlaced.png", "grey.png", "alpha.png", "progressive.jpg", "grey.jpg",
          "lossless.webp", "runs.tga", "palette.tga", "24_bit.bmp", "alpha.bmp", "alpha.dds"}) {
        SCOPED_TRACE(name);
        const Image image = decode(read_file(test_data(name)), name);
        const bool grey = name.starts_with("grey");
        const double alpha = name.starts_with("alpha") ? 102 : 255;
        const double tolerance = name.ends_with(".jpg") ? 1 : 0;
        ASSERT_EQ(image.size, (Size{16, 16}));
        const Bytes texels = image.levels.at(0);
        EXPECT_TRUE(is_near(texels, {200, grey ? 200. : 100, grey ? 200. : 50, alpha}, tolerance));
        EXPECT_TRUE(is_near(texels.last(4), {20, grey ? 20. : 140, grey ? 20. : 220, alpha}, tolerance));
    }
}

TEST(Texture, AFileCutShortIsRefused) {
    for (const std::string_view name :
         {"interlaced.png", "progressive.jpg", "lossless.webp", "runs.tga", "24_bit.bmp", "bc1.dds"}) {
        const std::vector<std::uint8_t> bytes = read_file(test_data(name));
        EXPECT_THROW(decode(Bytes(bytes).first(bytes.size() * 2 / 3), name), Error) << name;
    }
}

TEST(Texture, StrayBytesBetweenJpegMarkersCostNoPixels) {
    constexpr std::size_t end_of_jfif_marker = 20;
    std::vector<std::uint8_t> bytes = read_file(test_data("progressive.jpg"));
    bytes.insert(bytes.begin() + end_of_jfif_marker, {1, 2, 3});
    EXPECT_TRUE(is_near(decode(bytes).levels[0], {200, 100, 50, 255}, 1));
}

TEST(Texture, DdsBlocksAndMipLevelsAreKeptAsTheyAre) {
    const std::vector<std::uint8_t> bytes = read_file(test_data("bc1.dds"));
    const Image image = decode(bytes);
    EXPECT_EQ(image.format, TexelFormat::bc1);
    ASSERT_EQ(image.levels.size(), 5U);
    EXPECT_TRUE(std::ranges::equal(image.levels[0], Bytes(bytes).subspan(128, 128)));
    EXPECT_TRUE(std::ranges::equal(image.levels[4], Bytes(bytes).last(8)));
}

TEST(Texture, Ktx2BlocksAreKeptAsTheyAreWithOrWithoutZstandard) {
    constexpr std::uint32_t bc7_srgb = 146;
    const std::vector levels{std::vector<std::uint8_t>(32, 7), std::vector<std::uint8_t>(16, 9)};
    std::vector<std::vector<std::uint8_t>> packed;
    for (const std::vector<std::uint8_t>& level : levels) {
        std::vector<std::uint8_t>& bytes = packed.emplace_back(ZSTD_compressBound(level.size()));
        bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), level.data(), level.size(), 1));
    }
    EXPECT_EQ(decode(ktx2(bc7_srgb, 0, levels)).format, TexelFormat::bc7);
    EXPECT_EQ(decode(ktx2(bc7_srgb, 0, levels)).levels, levels);
    EXPECT_EQ(decode(ktx2(bc7_srgb, 2, packed)).levels, levels);
}

TEST(Texture, BasisIsRefusedWithACommandWhoseResultIsRead) {
    constexpr std::uint32_t rgba8_srgb = 43;
    const std::vector levels(1, std::vector<std::uint8_t>(128, 77));
    EXPECT_TRUE(refuses("ktx transcode --target rgba8", [&] { decode(ktx2(0, 1, levels)); }));
    EXPECT_EQ(decode(ktx2(rgba8_srgb, 0, levels)).levels, levels);
}

TEST(Texture, AnImageOverTheLimitIsRefusedFromItsHeader) {
    std::vector<std::uint8_t> bytes = read_file(test_data("24_bit.bmp"));
    bytes[20] = 1;  // Adds 65536 to the width
    EXPECT_TRUE(refuses("65552 x 16, is over the limit of 32768", [&] { decode(bytes); }));
    EXPECT_TRUE(refuses("over the limit", [] { decode_hdr(bytes_of("#?RADIANCE\n\n-Y 32768 +X 32768\n")); }));
}

TEST(RadianceFile, RgbeIsMantissaTimesTwoToTheExponentLess136) {
    const RadianceImage image =
        decode_hdr(bytes_of("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 3\r\n"
                            "\x80\x40\x20\x81\x01\x01\x01\x02"
                            "\xC0\x00\x00\x8A\x09\x09\x09\x00\x09\x09\x09\x00"sv));
    ASSERT_EQ(image.size, (Size{3, 2}));
    EXPECT_EQ(image.pixels[0], (Float4{768, 0, 0, 1}));
    EXPECT_EQ(image.pixels[1], (Float4{0, 0, 0, 1}));
    EXPECT_EQ(image.pixels[5], (Float4{1, 0.5F, 0.25F, 1}));
}

TEST(RadianceFile, FloatMapsHaveTheirBottomRowFirstInEitherByteOrder) {
    EXPECT_EQ(decode_pfm(bytes_of("Pf\n1 2\n1.0\n\x3F\x80\0\0\x40\0\0\0"sv)).pixels,
              (std::vector<Float4>{{2, 2, 2, 1}, {1, 1, 1, 1}}));
    const std::vector<std::uint8_t> bytes = encode_pfm({.size = {1, 2}, .pixels = {{2, 2, 2, 1}, {1, 0, 0, 1}}});
    EXPECT_TRUE(as_text(bytes).starts_with("PF\n1 2\n-1.0\n\0\0\x80\x3F\0"sv));
}

TEST(ImageFile, RadianceComesBackExactlyAndExrKeepsAlpha) {
    const TemporaryFolder folder;
    RadianceImage image{.size = {2, 2}, .pixels = {{1e-20F, 1e20F, 0.1F, 1}, {1, 2, 3, 1}, {0, 0, 0, 1}, {4, 5, 6, 1}}};
    for (const std::string_view name : {"a.pfm", "a.EXR", "clear.exr"}) {
        image.pixels[2][3] = name == "clear.exr" ? 0.3F : 1;
        write_image(folder / name, image);
        EXPECT_EQ(read_radiance_image(folder / name).pixels, image.pixels) << name;
    }
}

TEST(ImageFile, UnusableRadianceIsMadeFiniteAndNotNegative) {
    const TemporaryFolder folder;
    write_image(folder / "sky.exr", RadianceImage{.size = {1, 1}, .pixels = {{-1, NAN, INFINITY, 1}}});
    EXPECT_EQ(read_radiance_image(folder / "sky.exr").pixels[0], (Float4{0, 0, 65504, 1}));
}

TEST(ImageFile, PngIsExactAndHasAlphaOnlyIfItNeedsIt) {
    constexpr std::size_t color_type_offset = 25;
    const TemporaryFolder folder;
    for (const std::uint8_t alpha : {255, 9}) {
        write_image(folder / "a.png", DisplayImage{.size = {1, 2}, .pixels = {{1, 2, 3, 255}, {4, 5, 6, alpha}}});
        const std::vector<std::uint8_t> bytes = read_file(folder / "a.png");
        EXPECT_EQ(decode(bytes).levels[0], (std::vector<std::uint8_t>{1, 2, 3, 255, 4, 5, 6, alpha}));
        EXPECT_EQ(bytes[color_type_offset], alpha == 255 ? 2 : 6);
    }
    write_image(folder / "a.jpeg", DisplayImage{.size = {1, 1}, .pixels = {{200, 100, 50, 255}}});
    EXPECT_TRUE(is_near(decode(read_file(folder / "a.jpeg")).levels[0], {200, 100, 50, 255}, 2));
}

TEST(ImageFile, AFailedWriteLeavesTheEarlierFileWhole) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.write("a.png", "earlier");
    EXPECT_TRUE(refuses("a.png: 0 pixels do not fill 2 x 2", [&] { write_image(file, DisplayImage{.size = {2, 2}}); }));
    EXPECT_TRUE(refuses(".exr or .pfm", [&] { write_image(file, RadianceImage{.size = {1, 1}, .pixels = {{}}}); }));
    EXPECT_TRUE(refuses("a.gif", [] { image_kind("a.gif"); }));
    EXPECT_TRUE(refuses("cut.exr: its OpenEXR", [&] { read_radiance_image(folder.write("cut.exr", "v/1\x01\x02")); }));
    EXPECT_EQ(as_text(read_file(file)), "earlier");
}

}  // namespace
}  // namespace dapple
