#include "dapple/compare.h"

#include "base/math.h"
#include "expectations.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

constexpr Size size{54, 42};
constexpr Pixel black{0, 0, 0, 255};
constexpr Pixel white{255, 255, 255, 255};

/// The HyAB distance from green to blue, whose L*a*b* are (87.735, -86.183, 83.179) and (32.297, 79.188, -107.860),
/// after Hunt's adjustment.
const double widest_distance =
    87.735 - 32.297 + std::hypot(0.87735 * 86.183 + 0.32297 * 79.188, 0.87735 * 83.179 + 0.32297 * 107.86);

/// FLIP's colour error between two greys.
double grey_error(double lightness_apart) {
    const double share = std::pow(lightness_apart / widest_distance, 0.7);
    return share < 0.4 ? share / 0.4 * 0.95 : 0.95 + (share - 0.4) / 0.6 * 0.05;
}

DisplayImage painted(const std::function<Pixel(uint, uint)>& color_at, Size pixels = size) {
    DisplayImage image{pixels};
    for (uint index = 0; index < pixels.area(); ++index) {
        image.pixels.push_back(color_at(index % pixels.width, index / pixels.width));
    }
    return image;
}

DisplayImage flat(Pixel color, Size pixels = size) {
    return painted([&](uint, uint) { return color; }, pixels);
}

RadianceImage glowing(float radiance) {
    return {size, std::vector(size.area(), Float4{radiance, radiance, radiance, 1})};
}

TEST(Compare, EqualPicturesHaveNoError) {
    const DisplayImage image =
        painted([](uint x, uint y) { return (x * y) % 3 == 0 ? white : Pixel{200, 30, 90, 255}; });
    const Comparison result = compare_images(image, image);
    EXPECT_EQ(result.flip, 0);
    EXPECT_EQ(result.psnr, 120);
    EXPECT_NEAR(result.ssim, 1, 1e-6);
    EXPECT_EQ(result.light_error, 0);
    EXPECT_EQ(result.error_map.pixels, flat(black).pixels);
}

TEST(Compare, FlatColoursDifferByTheirClosedForms) {
    EXPECT_NEAR(compare_images(flat({0, 255, 0, 255}), flat({0, 0, 255, 255})).flip, 1, 1e-4);
    EXPECT_NEAR(compare_images(flat(black), flat(white)).flip, grey_error(100), 1e-4);
    EXPECT_NEAR(compare_images(flat(black, {1, 1}), flat(white, {1, 1})).flip, grey_error(100), 1e-4);

    // sRGB 128 and 119 are 0.21586 and 0.18447 in linear light, and have L* of 53.585 and 50.034.
    const Comparison greys = compare_images(flat({128, 128, 128, 255}), flat({119, 119, 119, 255}));
    EXPECT_NEAR(greys.flip, grey_error(53.585 - 50.034), 5e-4);
    EXPECT_NEAR(greys.psnr, 20 * std::log10(255.0 / 9), 1e-4);
    EXPECT_NEAR(greys.ssim, (2 * 128 * 119 + 6.5025) / (128 * 128 + 119 * 119 + 6.5025), 3e-4);
    EXPECT_NEAR(greys.light_error.value_or(0), 0.21586 / 0.18447 - 1, 1e-4);
}

TEST(Compare, StripesOfOppositePhaseHaveOppositeStructureButTheSameLight) {
    const auto stripes = [](uint phase) {
        return painted([&](uint x, uint) { return x % 2 == phase ? white : black; });
    };
    const Comparison result = compare_images(stripes(0), stripes(1));
    EXPECT_NEAR(result.psnr, 0, 1e-6);
    EXPECT_NEAR(result.ssim, (-0.5 + 0.0009) / (0.5 + 0.0009), 1e-4);
    EXPECT_NEAR(result.light_error.value_or(1), 0, 1e-6);
}

TEST(Compare, FlipOnAThinLineIsItsBlurredColourErrorRaisedByTheFeature) {
    // Only the line itself is measured.
    const DisplayImage line = painted([](uint x, uint) { return x == 27 ? white : Pixel{0, 0, 0, 0}; });
    const double degrees = 1 / CompareOptions().pixels_per_degree;
    const double blurred = degrees * std::sqrt(std::numbers::pi / 0.0047);  // The centre of the achromatic filter
    const double variance = std::pow(0.041 / degrees, 2);
    double negative_lobe = 0;
    for (const double x : {-2, -1, 0, 1, 2}) {
        negative_lobe += (1 - x * x / variance) * std::exp(-x * x / (2 * variance));
    }
    const double feature =
        std::sqrt(1 / negative_lobe / std::numbers::sqrt2);  // A line's centre is a point, not an edge
    const Comparison result = compare_images(flat(black), line, {.covered_only = true});
    EXPECT_NEAR(result.flip, std::pow(grey_error(116 * std::cbrt(blurred) - 16), 1 - feature), 2e-4);
    EXPECT_EQ(result.measured_pixels, size.height);
}

TEST(Compare, RadianceIsJudgedAtTheReferencesExposureInAnyUnits) {
    const double shown = 0.18 / 1.18;
    const double brighter = 0.36 / 1.36;
    for (const float unit : {1e-6F, 1.0F, 1e9F}) {
        const Comparison result = compare_images(glowing(2 * unit), glowing(unit));
        EXPECT_NEAR(result.light_error.value_or(0), brighter / shown - 1, 1e-5);
        EXPECT_NEAR(result.psnr, -20 * std::log10(std::pow(brighter, 1 / 2.2) - std::pow(shown, 1 / 2.2)), 1e-3);
        EXPECT_NEAR(result.flip, grey_error(116 * (std::cbrt(brighter) - std::cbrt(shown))), 5e-4);
    }
    EXPECT_FALSE(compare_images(glowing(1), glowing(0)).light_error);
}

TEST(Compare, WhatTheReferenceDoesNotCoverCanBeLeftOut) {
    const DisplayImage cut_out = painted([](uint x, uint) { return x < 20 ? white : Pixel{}; });
    const Comparison result = compare_images(flat(white), cut_out, {.covered_only = true});
    EXPECT_EQ(result.flip, 0);
    EXPECT_EQ(result.light_error, 0);
    EXPECT_NEAR(compare_images(flat(white), cut_out).psnr, 10 * std::log10(54.0 / 34), 1e-4);
}

TEST(Compare, PicturesThatCannotBeComparedAreRefused) {
    EXPECT_TRUE(refuses("differ in size: 3x2 and 54x42", [] { compare_images(flat(black, {3, 2}), flat(black)); }));
    EXPECT_TRUE(refuses("two of a kind", [] { compare_images(flat(black), glowing(1)); }));
    EXPECT_TRUE(refuses("nothing to measure", [] { compare_images(flat(black), flat({}), {.covered_only = true}); }));
}

TEST(Compare, EveryFormatIsRead) {
    const TemporaryFolder folder;
    for (const std::string_view name : {"a.png", "a.jpg"}) {
        write_image(folder / name, flat({90, 90, 90, 255}));
        EXPECT_GT(compare_images(read_image(folder / name), flat({90, 90, 90, 255})).psnr, 48) << name;
    }
    for (const std::string_view name : {"a.exr", "a.pfm"}) {
        write_image(folder / name, glowing(4));
        EXPECT_EQ(compare_images(read_image(folder / name), glowing(4)).flip, 0) << name;
    }
    EXPECT_TRUE(std::holds_alternative<RadianceImage>(read_image(DAPPLE_TEST_DATA "/runs.hdr")));
}

}  // namespace
}  // namespace dapple
