#include "geometry/textures.h"

#include <algorithm>
#include <optional>
#include <random>

#include "expectations.h"
#include "geometry/features.h"
#include "scene/texels.h"
#include "test_device.h"
#include "test_shaders.h"
#include "texture_read.h"

namespace dapple {
namespace {

using enum TexelEncoding;
using Bytes = std::vector<std::uint8_t>;
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
constexpr vec4 whole_image{64, 0, 0, 64};
constexpr double one_code = 1.0 / 255;

Image grey_image(Size size, const Bytes& values) {
    Image image{.name = "grey", .size = size, .levels = {{}}};
    for (std::size_t index = 0; index < size.area(); ++index) {
        image.levels[0].insert(image.levels[0].end(), 4, values[index % values.size()]);
    }
    return image;
}

Image noise_image(Size size) {
    std::mt19937 generator(1);
    Bytes bytes(size.area() * 4);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(generator()); });
    return {.name = "noise", .size = size, .levels = {bytes}};
}

/// Each level is of one grey, ten times its number, which shows the level that was read.
Image numbered_levels(uint side) {
    Image image{.name = "numbered", .size = {side, side}};
    for (std::size_t level = 0; level < full_level_count(image.size); ++level) {
        image.levels.emplace_back(level_bytes(image.format, image.size, level), 10 * level);
    }
    return image;
}

class TextureFixture : public DeviceTest {
protected:
    std::vector<vec4> look_up(const Textures& textures, const std::vector<Lookup>& lookups) {
        const Buffer<Lookup> given = graph.upload(lookups);
        const Buffer<vec4> texels = graph.transient<vec4>(lookups.size());
        graph.set_features(textures.features | NORMAL_MAPS);
        graph.compute("read", shaders::texture_read, Threads{lookups.size()},
                      TextureRead{read(textures), read(given), write(texels), static_cast<uint>(lookups.size())});
        return graph.download(texels);
    }
};

class EitherStorage : public TextureFixture, public testing::WithParamInterface<TextureStorage> {
protected:
    vec4 texel(const Image& image, TextureUse use, vec2 uv, vec4 footprint = {}) {
        use.texture.image = 0;
        return look_up({graph, {&image, 1}, {&use, 1}, unlimited, GetParam()}, {{uv, footprint}})[0];
    }

    /// The textures for one use of each image, which must come with a warning that holds these words.
    Textures reduced(const std::vector<Image>& images, std::uint64_t budget, std::string_view words) {
        std::vector<TextureUse> uses(images.size());
        for (Index index = 0; index < std::ssize(uses); ++index) {
            uses[index].texture.image = index;
        }
        std::string said;
        const LogHandler earlier = set_log_handler([&](Severity, std::string_view message) { said += message; });
        Textures textures(graph, images, uses, budget, GetParam());
        set_log_handler(earlier);
        EXPECT_TRUE(said.contains(words)) << said;
        return textures;
    }
};

TEST_P(EitherStorage, AThinRayBlendsTheFourNearestTexels) {
    const Image image = grey_image({2, 2}, {0, 51, 102, 255});
    EXPECT_NEAR(texel(image, {}, {0.75F, 0.25F}).r, 0.2, 1e-4);
    EXPECT_NEAR(texel(image, {}, {0.5F, 0.5F}).r, 0.4, one_code);
    EXPECT_NEAR(texel(image, {{.nearest = true}}, {0.49F, 0.51F}).r, 0.4, 1e-4);
}

TEST_P(EitherStorage, WrapsRepeatClampAndMirror) {
    const Image image = grey_image({4, 1}, {0, 51, 102, 255});
    EXPECT_NEAR(texel(image, {{.wrap_u = Wrap::repeat}}, {-0.375F, 0}).r, 0.4, 1e-4);
    EXPECT_NEAR(texel(image, {{.wrap_u = Wrap::clamp}}, {-0.375F, 0}).r, 0, 1e-4);
    EXPECT_NEAR(texel(image, {{.wrap_u = Wrap::mirror}}, {-0.375F, 0}).r, 0.2, 1e-4);
    EXPECT_NEAR(texel(image, {{.wrap_u = Wrap::repeat}}, {1, 0}).r, 0.5, one_code);
    EXPECT_NEAR(texel(image, {{.wrap_u = Wrap::mirror}}, {1, 0}).r, 1, 1e-4);
}

TEST_P(EitherStorage, TheTransformAndTheSecondUvsMoveTheLookup) {
    const Image image = grey_image({2, 2}, {0, 51, 102, 255});
    EXPECT_NEAR(texel(image, {{.uv_set = 1}}, {0.75F, 0.25F}).r, 0.4, 1e-4);
    EXPECT_NEAR(texel(image, {{.transform = {0, 2, 0.25F, -1, 0, 1}}}, {0.75F, 0.25F}).r, 0.2, 1e-4);
    const vec4 one_texel = vec4(1, 0, 0, 1) / 64.0F;
    EXPECT_NEAR(texel(numbered_levels(64), {{.transform = {4, 0, 0, 0, 4, 0}}}, {}, one_texel).r * 25.5, 2, 0.1);
}

TEST_P(EitherStorage, TheLevelFollowsTheShortAxisUpToEightToOne) {
    const auto level = [&](vec4 texels) { return texel(numbered_levels(256), {}, {}, texels / 256.0F).r * 25.5; };
    EXPECT_NEAR(level({0.5F, 0, 0, 0.5F}), 0, 0.1);
    EXPECT_NEAR(level({4, 0, 0, 4}), 2, 0.1);
    EXPECT_NEAR(level({0, 16, 4, 0}), 2, 0.1);
    EXPECT_NEAR(level({64, 0, 0, 1}), 3, 0.1);
    EXPECT_NEAR(level({1e4F, 0, 0, 1e4F}), 8, 0.1);
}

TEST_P(EitherStorage, SrgbIsFilteredAsLight) {
    const Image image = grey_image({2, 1}, {0, 255});
    EXPECT_TRUE(is_near(texel(image, {.encoding = srgb}, {0.5F, 0}), {0.5, 0.5, 0.5, 0.5}, one_code));
    EXPECT_TRUE(is_near(texel(image, {.encoding = srgb}, {}, whole_image), {0.5, 0.5, 0.5, 0.5}, 1.5 * one_code));
}

TEST_P(EitherStorage, WhatIsCutAwayDoesNotTintWhatIsLeft) {
    const Image leaf{.size = {2, 1}, .levels = {{0, 255, 0, 255, 255, 0, 255, 0}}};
    EXPECT_TRUE(is_near(texel(leaf, {.encoding = covered_srgb}, {}, whole_image), {0, 1, 0, 0.5}, one_code));
}

TEST_P(EitherStorage, TheLastLevelOfAnySizeIsTheMean) {
    for (const Size size : {Size{1, 1}, Size{7, 3}, Size{1, 37}, Size{100, 6}, Size{255, 129}}) {
        Image image = grey_image(size, {0});
        std::fill(image.levels[0].end() - 4 * (size.area() / 3), image.levels[0].end(), 255);
        const double mean = std::floor(size.area() / 3.0) / size.area();
        EXPECT_NEAR(texel(image, {}, {}, whole_image).r, mean, 1.5 * one_code) << size.width;
    }
}

TEST_P(EitherStorage, PastTheBudgetTheLargestLevelsGoFirst) {
    // The levels from 64x64 down take 22 KiB, and those from 128x128 down take 87.
    const Textures textures = reduced({numbered_levels(256), numbered_levels(64)}, 64 << 10, "2 largest mip levels");
    EXPECT_LE(textures.bytes, 64U << 10U);
    const std::vector<vec4> tops = look_up(textures, {{.binding = 0}, {.binding = 1}});
    EXPECT_NEAR(tops[0].r * 25.5, 2, 0.1);
    EXPECT_NEAR(tops[1].r * 25.5, 0, 0.1);
}

TEST_P(EitherStorage, AnOversizedImageIsHalvedUntilItFits) {
    const Textures textures = reduced({grey_image({40000, 2}, {0, 102})}, unlimited, "'grey' is 40000x2");
    EXPECT_NEAR(look_up(textures, {{.uv = {0.3F, 0}}})[0].r, 0.2, 1e-4);
}

INSTANTIATE_TEST_SUITE_P(Textures, EitherStorage, testing::Values(TextureStorage::fastest, TextureStorage::images),
                         [](const auto& test) { return test.index == 0 ? "Fastest" : "Images"; });

using Texturing = TextureFixture;

TEST_F(Texturing, FilteringByHandAgreesWithTheSampler) {
    const Image image = noise_image({32, 16});
    std::vector<TextureUse> uses;
    for (const Wrap u : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        for (const Wrap v : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
            uses.push_back({{.image = 0, .wrap_u = u, .wrap_v = v}, uses.size() % 2 == 0 ? linear : srgb});
        }
    }
    std::mt19937 generator(2);
    std::uniform_real_distribution<float> coordinate(-2, 3);
    std::vector<Lookup> lookups(2000);
    for (uint index = 0; index < lookups.size(); ++index) {
        const float texels = index % 4 == 0 ? 0 : static_cast<float>(1U << (index % 4));
        lookups[index] = {
            {coordinate(generator), coordinate(generator)}, texels * vec4(1.0F / 32, 0, 0, 1.0F / 16), index % 9};
    }
    const auto through = [&](TextureStorage storage) {
        return look_up({graph, {&image, 1}, uses, unlimited, storage}, lookups);
    };
    const std::vector<vec4> by_hand = through(TextureStorage::fastest);
    const std::vector<vec4> sampled = through(TextureStorage::images);
    for (std::size_t index = 0; index < lookups.size(); ++index) {
        ASSERT_TRUE(is_near(by_hand[index] - sampled[index], {0, 0, 0, 0}, 3 * one_code)) << index;
    }
}

TEST_F(Texturing, EverySrgbCodeDecodesWithinAFifthOfAPercent) {
    if (!device.capabilities().host_memory) {
        GTEST_SKIP() << "a GPU's sampler has its own precision";
    }
    Bytes codes(256);
    std::vector<Lookup> lookups(256);
    for (int code = 0; code < 256; ++code) {
        codes[code] = code;
        lookups[code].uv.x = (code + 0.5F) / 256;
    }
    const Image ramp = grey_image({256, 1}, codes);
    const TextureUse use{{.image = 0}, srgb};
    const std::vector<vec4> texels = look_up({graph, {&ramp, 1}, {&use, 1}, unlimited}, lookups);
    for (int code = 0; code < 256; ++code) {
        const double light = code <= 10 ? code / 255.0 / 12.92 : std::pow((code / 255.0 + 0.055) / 1.055, 2.4);
        EXPECT_NEAR(texels[code].r, light, code == 255 ? 1e-6 : 0.002 * light) << code;
    }
}

TEST_F(Texturing, CompressedBlocksAreReadAsTheyAreBesidePlainTexels) {
    const std::vector<Image> images{
        {.size = {4, 4}, .format = TexelFormat::bc1, .levels = {{0x00, 0xF8, 0, 0, 0, 0, 0, 0}}},
        {.size = {4, 4}, .format = TexelFormat::bc5, .levels = {{204, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0}}},
        grey_image({1, 1}, {51})};
    const std::vector<TextureUse> uses{{{.image = 0}, srgb}, {{.image = 1}, normal}, {{.image = 2}}};
    const std::vector<vec4> texels =
        look_up({graph, images, uses, unlimited}, {{.binding = 0}, {.binding = 1}, {.binding = 2}});
    EXPECT_TRUE(is_near(texels[0], {1, 0, 0, 1}, one_code));
    EXPECT_TRUE(is_near(texels[1], {0.8, 0.5, 0.9, 0}, one_code));  // The normal (0.6, 0, 0.8)
    EXPECT_NEAR(texels[2].r, 0.2, 1e-4);
}

TEST(MipLevels, NeverOverlapInABuffer) {
    for (const uint width : {1U, 2U, 3U, 5U, 31U, 64U, 1000U, 1023U, 16383U, 16384U}) {
        for (const uint height : {1U, 2U, 3U, 7U, 64U, 777U, 16383U, 16384U}) {
            for (uint level = 0; level + 1 < full_level_count({width, height}); ++level) {
                const std::size_t texels = level_bytes(TexelFormat::rgba8, {width, height}, level) / 4;
                ASSERT_LE(level_start({width, height}, level) + texels, level_start({width, height}, level + 1));
            }
        }
    }
}

}  // namespace
}  // namespace dapple
