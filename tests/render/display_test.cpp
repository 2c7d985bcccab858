// The camera's effects on pictures that are given, so that each has one right answer.
#include "render/display/display.h"

#include <fmt/format.h>

#include <algorithm>

#include "expectations.h"
#include "render/bloom/bloom.h"
#include "render/lens/depth_of_field.h"
#include "render/shutter/motion_blur.h"
#include "scene/color_temperature.h"
#include "test_device.h"

namespace dapple {
namespace {

struct Seen {
    vec3 light{0};
    float inverse_depth = 0;
    vec2 motion{0};
    float alpha = 1;
};

using Painter = std::function<Seen(ivec2)>;
using Shown = std::vector<std::array<std::uint8_t, 4>>;

class Darkroom : public DeviceTest {
protected:
    Darkroom() {
        // A dioptre out of focus then blurs by as many pixels as the aperture is metres.
        frame.viewpoint.camera.vertical_fov = 2 * std::atan(48.0);
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const { return y * frame.size.width + x; }

    Picture paint(const Painter& painter) {
        std::vector<vec4> pixels;
        std::vector<Guide> guides;
        std::vector<Motion> motions;
        for (uint index = 0; index < frame.size.area(); ++index) {
            const Seen seen = painter({index % frame.size.width, index / frame.size.width});
            pixels.emplace_back(seen.light, seen.alpha);
            guides.push_back({seen.inverse_depth, 0});
            motions.push_back({seen.motion, seen.inverse_depth});
        }
        return {frame.size,
                graph.upload(pixels),
                {view_of(frame, frame.size, dvec3(0)), graph.upload(guides), graph.upload(motions)}};
    }

    Picture flat(float light) {
        return paint([&](ivec2) { return Seen{vec3(light)}; });
    }

    Shown fetch(const Buffer<uint>& pixels) { return graph.download<uint, Shown::value_type>(pixels); }
    Shown develop(const Picture& picture, double seconds = 0) {
        return fetch(display.develop(graph, picture, frame, settings, seconds));
    }
    float exposure() { return graph.download(display.exposure(graph)).front(); }

    std::vector<vec4> through_lens(const Painter& painter, float aperture, float inverse_focus) {
        Buffer<float> depths;
        return graph.download(
            depth_of_field(graph, paint(painter), aperture, graph.upload(std::vector{inverse_focus}), depths));
    }

    Frame frame{.size = {96, 96}};
    Settings settings{.tone_curve = ToneCurve::clip, .auto_exposure = false, .dither = false};
    Display display;
};

float sum_of(const std::vector<vec4>& pixels) {
    return std::ranges::fold_left(pixels, vec4(0), std::plus()).g;
}

TEST_F(Darkroom, SunnySixteenIsExposureValueFourteenAndTwoThirds) {
    EXPECT_EQ(exposure(), 1);
    settings.exposure_value = 10;
    EXPECT_EQ(develop(flat(512))[0][1], 188);
    settings = {.exposure = 1, .iso = 100, .shutter_speed = 100, .f_stop = 16};
    develop(flat(1));
    EXPECT_NEAR(std::log2(exposure()), 1 - 14.644, 0.001);
}

TEST_F(Darkroom, MeteringAdaptsAtItsSpeedWithinItsLimitsAndOnlyOnceAFrame) {
    settings = {.adaptation_seconds = 2};
    develop(flat(1));
    const float start = exposure();
    const Picture bright = flat(256);
    const Shown first = develop(bright, 2);
    EXPECT_NEAR(std::log2(start / exposure()), 8 * (1 - std::exp(-1)), 0.01);
    EXPECT_EQ(fetch(display.develop_beside(graph, bright, frame, settings)), first);
    EXPECT_NEAR(std::log2(start / exposure()), 8 * (1 - std::exp(-1)), 0.01);

    settings = {.exposure = 0.5F, .least_ev = 3, .most_ev = 5};
    develop(bright);
    EXPECT_NEAR(std::log2(exposure()), 0.5 - 5, 1e-4);
    develop(flat(0.001F));
    EXPECT_NEAR(std::log2(exposure()), 0.5 - 3, 1e-4);
}

TEST_F(Darkroom, MeteringEasesWhileACameraFliesThroughAPausedScene) {
    settings = {};
    develop(flat(1));
    const float start = exposure();
    frame.viewpoint.world_from_camera[12] = 1;
    develop(flat(256));
    develop(flat(256));
    EXPECT_NEAR(std::log2(start / exposure()), 8 * (1 - std::exp(-2 * frame.interval / 0.5)), 0.01);
    frame.cut = true;
    develop(flat(256));
    EXPECT_NEAR(std::log2(start / exposure()), 8, 0.01);
}

TEST_F(Darkroom, WhiteBalanceShowsALampOfItsTemperatureAsGreyOfTheSameBrightness) {
    settings.white_kelvin = 2700;
    const Picture lit = paint([](ivec2) { return Seen{0.5F * black_body(2700)}; });
    EXPECT_TRUE(is_near(develop(lit)[0], {187.5, 187.5, 187.5}, 1));
    settings.tint = 0.5F;
    const auto tinted = develop(lit)[0];
    EXPECT_GT(std::min(tinted[0], tinted[2]), tinted[1] + 3);
    EXPECT_TRUE(is_near(white_balance(6500.01, 0) * vec3(1, 0.5, 0.25), {1, 0.5, 0.25}));
    // The Bradford matrix from illuminant A to D65 takes XYZ (1, 0, 0) to (0.8447, -0.1366, 0.0799).
    EXPECT_TRUE(is_near(white_balance(2856, 0) * vec3(3.2406, -0.9689, 0.0557), {2.907, -1.071, 0.159}, 0.06));
}

TEST_F(Darkroom, GrainKeepsTheMeanChangesWithTimeAndLeavesBlackAlone) {
    settings.grain = 1;
    const Picture grey = flat(0.214F);
    const Shown shown = develop(grey);
    dvec2 moments(0);
    for (const auto& pixel : shown) {
        moments += dvec2(pixel[1] - 127.5, std::pow(pixel[1] - 127.5, 2)) / static_cast<double>(shown.size());
    }
    EXPECT_NEAR(moments.x, 0, 0.7);
    EXPECT_NEAR(std::sqrt(moments.y), 0.08 * 255, 0.7);
    frame.time = 0.1;
    EXPECT_NE(develop(grey), shown);
    EXPECT_EQ(develop(flat(0)), Shown(shown.size(), {0, 0, 0, 255}));
}

TEST_F(Darkroom, DitheringShowsValuesBetweenTwoLevels) {
    const Picture dark = flat(5.25F / 255 / 12.92F / 2);  // 2.625 levels
    const auto mean = [&] {
        const Shown shown = develop(dark);
        return std::ranges::fold_left(shown, 0.0, [](double sum, const auto& pixel) { return sum + pixel[1]; }) /
               static_cast<double>(shown.size());
    };
    EXPECT_EQ(mean(), 3);
    settings.dither = true;
    EXPECT_NEAR(mean(), 2.625, 0.02);
}

TEST_F(Darkroom, SharpeningSteepensAnEdgeWithoutAHalo) {
    const Picture edge = paint(
        [](ivec2 at) { return Seen{vec3(0.2F + 0.5F * glm::smoothstep(46.0F, 51.0F, static_cast<float>(at.x)))}; });
    const Shown soft = develop(edge);
    settings.sharpening = 1;
    const Shown sharp = develop(edge);
    EXPECT_GT(sharp[49][1] - sharp[48][1], 1.1 * (soft[49][1] - soft[48][1]));
    EXPECT_TRUE(std::is_sorted(sharp.begin(), sharp.begin() + 96));
    EXPECT_EQ(sharp[0], soft[0]);
    EXPECT_EQ(sharp[95], soft[95]);
}

TEST_F(Darkroom, TheOverlayIsUntouchedByEveryEffectAndDataByAllOfThem) {
    const Picture picture = paint([](ivec2 at) { return Seen{vec3(at.x % 7 == 0 ? 0.5F : 0.1F), 1, vec2(9, 0)}; });
    const Shown plain = develop(picture);
    settings = {.exposure = 1,
                .depth_of_field = 16,
                .focus_distance = 0.001F,
                .bloom = 0.5F,
                .white_kelvin = 3000,
                .sharpening = 1,
                .grain = 1};
    const auto second_frame = [&] {
        display = {};
        frame.time = 0;
        develop(picture);
        frame.time = 1;
        return develop(picture);
    };
    const Shown without = second_frame();

    auto overlay = std::make_shared<DisplayImage>(frame.size, Shown(frame.size.area()));
    overlay->pixels[100] = {10, 200, 30, 255};
    overlay->pixels[101] = {255, 255, 255, 51};
    frame.overlay = overlay;
    Shown with = second_frame();
    EXPECT_EQ(with[100], overlay->pixels[100]);
    EXPECT_NEAR(with[101][1], 51 + 0.8 * without[101][1], 1);
    std::copy_n(without.begin() + 100, 2, with.begin() + 100);
    EXPECT_EQ(with, without);

    frame.size = {95, 96};
    EXPECT_TRUE(refuses("the overlay is 96x96", [&] { validate_overlay(frame); }));
    frame = {.size = picture.size, .time = 2};
    settings.view = ViewKind::occlusion;
    EXPECT_EQ(develop(display.defocus(graph, picture, frame, settings)), plain);
}

TEST_F(Darkroom, BloomKeepsEnergyAndGlidesWithAMovingLight) {
    frame.size = {256, 256};
    std::vector<float> glows;
    for (int x = 120; x < 136; x += 2) {
        const Picture picture = paint([&](ivec2 at) { return Seen{vec3(at == ivec2(x, 128) ? 1000 : 0)}; });
        const std::vector<vec4> glow = graph.download(bloom(graph, picture, {{256, 256}, 0}, 0.1F, 0.125F).pixels);
        EXPECT_NEAR(4 * sum_of(glow), 1000, 0.1);
        glows.push_back(glow[64 * 128 + x / 2 + 8].g);
    }
    EXPECT_LT(std::ranges::max(glows), 1.08F * std::ranges::min(glows));
    EXPECT_GT(std::ranges::min(glows), 0);

    frame.size = {77, 45};
    settings.bloom = 1;
    EXPECT_EQ(develop(flat(0.5F)), Shown(frame.size.area(), {188, 188, 188, 255}));
}

TEST_F(Darkroom, AGlintThatComesAndGoesHasASteadyGlowOfItsMeanEnergy) {
    GlowHistory history;
    for (int number = 0; number < 24; ++number) {
        const Picture picture = paint([&](ivec2 at) {
            return Seen{.light = vec3(at == ivec2(36 + number, 48) && number % 2 == 0 ? 2000 : 0), .motion = {-1, 0}};
        });
        const Glow glow = bloom(graph, picture, {{96, 96}, 0}, 0.1F, 0.125F, history);
        history = glow.history;
        if (number >= 22) {
            EXPECT_NEAR(4 * sum_of(graph.download(glow.pixels)), 1000, 200);
        }
    }
}

TEST_F(Darkroom, ASmallLightBecomesAnEvenDiscOfTheSameEnergyAndCoverage) {
    // Before a sharp wall, on a wall behind the focus, and against nothing.
    for (const auto& [own, around] : {std::pair(2.0F, 1.0F), std::pair(0.0F, 0.0F), std::pair(2.0F, 0.0F)}) {
        for (const float radius : {1.5F, 3.5F, 7.0F, 15.0F}) {
            const auto lamp = [&](ivec2 at) {
                return at == ivec2(47, 50) ? Seen{vec3(1000), own} : Seen{.inverse_depth = around, .alpha = 0};
            };
            const std::vector<vec4> blurred = through_lens(lamp, radius, 1);
            SCOPED_TRACE(fmt::format("radius {}, {} before {}", radius, own, around));
            EXPECT_NEAR(sum_of(blurred), 1000, 60);
            EXPECT_NEAR(std::ranges::fold_left(blurred, vec4(0), std::plus()).a, 1, 0.06);
            if (radius > 5) {
                const float even = 1000 / (std::numbers::pi_v<float> * radius * radius);
                EXPECT_NEAR(blurred[index_of(47 - static_cast<int>(radius / 3), 50)].g, even, 0.25F * even);
                EXPECT_LT(blurred[index_of(47, 50 + static_cast<int>(1.5F * radius))].g, 0.03F * even);
            }
        }
    }
}

TEST_F(Darkroom, ASharpEdgeNeitherGlowsNorIsCoveredByTheBlurBehindIt) {
    const std::vector<vec4> blurred =
        through_lens([](ivec2 at) { return at.x < 45 ? Seen{{100, 0, 0}, 1} : Seen{{0, 1, 0}}; }, 12, 1);
    for (int x = 0; x < 96; ++x) {
        EXPECT_TRUE(is_near(blurred[index_of(x, 40)], x < 45 ? std::vector{100.0, 0.0} : std::vector{0.0, 1.0}, 0.002))
            << x;
    }
}

TEST_F(Darkroom, NoRimOfSharpBackgroundStaysAroundASharpEdge) {
    const Picture picture =
        paint([](ivec2 at) { return at.x < 45 ? Seen{{1, 0, 0}, 1} : Seen{{0, 2 * (at.y % 2), 0}}; });
    Buffer<float> depths;
    Buffer<vec4> blurred;
    for (int number = 0; number < 8; ++number) {
        blurred = depth_of_field(graph, picture, 12, graph.upload(std::vector{1.0F}), depths);
    }
    EXPECT_TRUE(is_near(graph.download(blurred)[index_of(44, 40)], {1, 0}, 0.01));
    EXPECT_TRUE(is_near(graph.download(blurred)[index_of(45, 40)], {0, 1}, 0.01));
}

TEST_F(Darkroom, AStillThingStaysSharpBeforeARushingBackground) {
    const Picture picture =
        paint([](ivec2 at) { return at.x / 16 == 2 ? Seen{{1, 0, 0}, 1} : Seen{{0, 1, 0}, 0.1F, {50, 0}}; });
    const std::vector<vec4> blurred = graph.download(motion_blur(graph, picture, 1));
    for (int x = 0; x < 96; ++x) {
        EXPECT_TRUE(is_near(blurred[index_of(x, 40)], x / 16 == 2 ? std::vector{1.0, 0.0} : std::vector{0.0, 1.0}))
            << x;
    }
}

TEST_F(Darkroom, AThinFastThingSpreadsItsLightEvenlyAlongItsWay) {
    for (const int way : {9, 31, 61}) {
        const Picture picture = paint([&](ivec2 at) { return at.x == 48 ? Seen{vec3(way), 1, {way, 0}} : Seen{}; });
        const std::vector<vec4> blurred = graph.download(motion_blur(graph, picture, 1));
        for (int x = 0; x < 96; ++x) {
            float column = 0;
            for (int y = 0; y < 96; ++y) {
                column += blurred[index_of(x, y)].g / 96;
            }
            EXPECT_NEAR(column, std::abs(x - 48) <= way / 2 ? 1 : 0, way > 33 ? 0.25 : 0.001) << way << " at " << x;
        }
    }
}

}  // namespace
}  // namespace dapple
