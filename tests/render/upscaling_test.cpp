// The temporal reconstructor, and what stands in for it.
#include "dapple/device_upscaler.h"
#include "flat_scenes.h"

namespace dapple {
namespace {

const std::string panning = "keys = [{ time = 0, rotation = [0, 4, 0] }, { time = 1, rotation = [0, -4, 0] }]";
const std::string tilted_checks = glowing_card({4, 4}, 20, "position = [0, 0, -2]");

class Upscaling : public RenderTest {
protected:
    Upscaling() {
        size = {64, 64};
        settings.gi_method = GiMethod::occlusion;  // Nothing here is lit
    }

    /// For each row, the pixels' worth of white above the sky's 0.1.
    static std::vector<float> widths_in(const RadianceImage& image) {
        std::vector<float> widths(image.size.height);
        for (std::size_t index = 0; index < image.pixels.size(); ++index) {
            widths[index / image.size.width] += (image.pixels[index][1] - 0.1F) / 0.9F;
        }
        return widths;
    }
};

TEST_F(Upscaling, AStillFromAnyScaleConvergesToThePathTracersPixels) {
    show(dark_stage + tilted_checks);
    const RadianceImage truth = reference(256);
    for (const float scale : {1.0F, 0.75F, 0.5F, 1 / 3.0F}) {
        settings.scale = scale;
        const RadianceImage image = settle(static_cast<int>(24 / (scale * scale)));
        EXPECT_GT(psnr_of(image, truth), 29) << scale;
        EXPECT_TRUE(is_near(mean_of(image), mean_of(truth), 0.005F)) << scale;
    }
}

TEST_F(Upscaling, AFlightFromHalfSizeBeatsEnlargingTheSmallFrameByTwoDecibels) {
    show(dark_stage + panning + tilted_checks);
    const RadianceImage truth = reference(256, 0.5);
    settings.scale = 0.5F;
    settle(1);
    const RadianceImage image = play(1, 30);
    settings.anti_aliasing = AntiAliasing::aliased;
    EXPECT_GT(psnr_of(image, truth), psnr_of(settle(1, 0.5), truth) + 2);
    EXPECT_TRUE(is_near(mean_of(image), mean_of(truth), 0.03F));
}

TEST_F(Upscaling, AWireHalfAPixelWideStaysUnbroken) {
    for (const float degrees : {0.0F, 7.0F}) {
        show(dark_stage + panning + glowing_card({0.5F / 64, 3}, degrees, "position = [0.013, 0, -1]"));
        for (const float scale : {1.0F, 0.5F}) {
            SCOPED_TRACE(fmt::format("{} degrees at scale {}", degrees, scale));
            settings.scale = scale;
            const std::vector<float> still = widths_in(settle(64));
            EXPECT_GT(std::ranges::min(still), 0.3F);
            EXPECT_LT(std::ranges::max(still), 0.7F);
            float mean = 0;
            for (int frame = 1; frame <= 40; ++frame) {
                const std::vector<float> widths = widths_in(play(frame, frame));
                EXPECT_GT(std::ranges::min(widths), 0.1F) << frame;
                mean += std::ranges::fold_left(widths, 0.0F, std::plus()) / (64 * 40);
            }
            EXPECT_NEAR(mean, 0.5, 0.12);
        }
    }
}

TEST_F(Upscaling, DistantCutoutsKeepTheirCoverage) {
    auto leaves = scene_from(dark_stage + panning + glowing_card({60, 60}, 20, "position = [0, 0, -30]"));
    Image& image = leaves->images.front();
    image.levels.resize(1);
    for (std::size_t texel = 0; texel < image.size.area(); ++texel) {
        const bool is_leaf = texel % image.size.width % 128 < 32;  // A quarter, in strips a tenth of a pixel wide
        std::ranges::copy(std::array<std::uint8_t, 4>{255, 255, 255, is_leaf ? std::uint8_t{255} : std::uint8_t{0}},
                          &image.levels[0][4 * texel]);
    }
    for (Material& material : leaves->materials) {
        material.alpha_mode = AlphaMode::mask;
    }
    show(leaves);
    for (const float scale : {1.0F, 0.5F}) {
        settings.scale = scale;
        EXPECT_TRUE(is_near(mean_of(settle(16)), vec3(0.25F + 0.75F * 0.1F), 0.03F)) << scale;
        EXPECT_TRUE(is_near(mean_of(play(1, 20)), vec3(0.25F + 0.75F * 0.1F), 0.08F)) << scale;
    }
}

TEST_F(Upscaling, ABrightObjectLeavesUnderAHundredthBehindAfterThreeFrames) {
    for (const float side : {0.25F, 0.04F}) {
        // Three pixels a frame, over a textured wall. After frame 10 it lies wholly to the right of the middle.
        const std::string path =
            fmt::format("keys = [{{ time = 0, position = [{0}, 0, -1] }}, {{ time = 1, position = [{1}, 0, -1] }}]",
                        side / 2 - 30.0 / 64, side / 2 + 150.0 / 64);
        auto stage = scene_from(dark_stage + tilted_checks + glowing_card(vec2(side), 0, path));
        for (Material& material : stage->materials) {
            material.base_color = material.name == "checked" ? Float4{0.02F, 0.02F, 0.02F, 1} : material.base_color;
        }
        show(stage);
        const auto trail_in = [&](const RadianceImage& image) {
            return mean_of(image, {0.25F, 0.5F - side / 2}, {0.5F, 0.5F + side / 2}).g;
        };
        const float wall = trail_in(reference(64, 1));
        for (const float scale : {1.0F, 0.5F}) {
            settings.scale = scale;
            settle(16);
            const RadianceImage image = play(1, 10 + 3);
            EXPECT_NEAR(trail_in(image), wall, 0.003) << side << " at " << scale;
            for (uint index = 0; index < image.pixels.size(); ++index) {
                ASSERT_TRUE(index % 64 >= 32 || image.pixels[index][1] < 0.02F + 0.01F) << side << " at " << scale;
            }
        }
    }
}

TEST_F(Upscaling, ADimObjectThatStartsFromRestLeavesNoOutline) {
    for (const int speed : {2, 3, 9}) {
        const std::string path =
            fmt::format("keys = [{{ time = 0, position = [-0.25, 0, -1] }}, {{ time = 1, position = [{}, 0, -1] }}]",
                        (speed * 60.0 / 64) - 0.25);
        auto stage = scene_from(dark_stage + glowing_card({0.25F, 0.5F}, 10, path));
        for (Material& material : stage->materials) {
            material.base_color = {0.3F, 0.3F, 0.3F, 1};
        }
        show(stage);
        settle(16);
        const RadianceImage image = play(1, 4);
        const RadianceImage truth = reference(16, 4 * frame_seconds);
        float worst = 0;
        for (std::size_t index = 0; index < image.pixels.size(); ++index) {
            const bool is_behind = static_cast<int>(index % 64) < 2 + (4 * speed);
            worst = std::max(worst, is_behind ? image.pixels[index][1] - truth.pixels[index][1] : 0);
        }
        EXPECT_LT(worst, 0.01F * 0.3F) << speed << " pixels a frame";
    }
}

TEST_F(Upscaling, AThinObjectThatCreepsOverItsBackgroundLeavesNoTrail) {
    // Two pixels wide, at 0.4 pixels a frame. In frame 30 its left edge is at the middle.
    show(dark_stage +
         glowing_card(
             {2.0F / 64, 0.9F}, 0,
             "keys = [{ time = 0, position = [-0.171875, 0, -1] }, { time = 1, position = [0.203125, 0, -1] }]"));
    for (const float scale : {1.0F, 0.5F}) {
        settings.scale = scale;
        settle(8);
        const float rim = 2 / scale / 64;
        EXPECT_NEAR(mean_of(play(1, 30), {0.5F - rim - 2.0F / 64, 0.1F}, {0.5F - rim, 0.9F}).g, 0.1F, 0.005F) << scale;
    }
}

TEST_F(Upscaling, ACutForgetsEveryEarlierFrame) {
    show(dark_stage + panning + tilted_checks);
    const RadianceImage fresh = settle(1, 1);
    settle(8);
    EXPECT_EQ(settle(1, 1).pixels, fresh.pixels);
}

TEST_F(Upscaling, HistorySurvivesAChangeOfScaleOrOfTheOutputsSize) {
    show(dark_stage + tilted_checks);
    const RadianceImage truth = reference(256);
    settings.scale = 0.5F;
    const double without_history = psnr_of(settle(1), truth);
    settings.scale = 1;
    const double settled = psnr_of(settle(24), truth);
    settings.scale = 0.5F;
    EXPECT_GT(psnr_of(play(0, 0), truth), settled - 1);

    size = {96, 96};
    settle(64);
    size = {64, 64};
    EXPECT_GT(psnr_of(play(0, 0), truth), without_history + 3);
}

TEST_F(Upscaling, EveryOtherMethodSmoothsAnEdgeThatNoneLeavesJagged) {
    show(dark_stage + glowing_card({0.6F, 0.6F}, 12, "position = [0, 0, -1]"));
    const RadianceImage truth = reference(256);
    settings.set("aa.method", "none");
    const RadianceImage jagged = settle(1);
    EXPECT_TRUE(std::ranges::all_of(jagged.pixels, [](Float4 pixel) { return pixel[1] < 0.11F || pixel[1] > 0.99F; }));
    for (const auto& [method, frames] : {std::pair("morphological", 1), std::pair("multisampled", 1),
                                         std::pair("supersampled", 1), std::pair("checkerboard", 16)}) {
        settings.set("aa.method", method);
        const RadianceImage image = settle(frames);
        EXPECT_GT(psnr_of(image, truth), psnr_of(jagged, truth) + 6) << method;
        EXPECT_TRUE(is_near(mean_of(image), mean_of(truth), 0.005F)) << method;
    }
}

TEST_F(Upscaling, MultisamplingFindsAWireBetweenThePixelsCentres) {
    show(dark_stage + glowing_card({0.5F / 64, 3}, 0, "position = [0, 0, -1]"));
    settings.anti_aliasing = AntiAliasing::multisampled;
    for (const int samples : {4, 8, 16}) {
        settings.aa_samples = samples;
        EXPECT_NEAR(widths_in(settle(1))[32], 0.5F, 0.01F) << samples;
    }
}

TEST_F(Upscaling, SpatialEnlargingHasNoHalo) {
    show(dark_stage + glowing_card({0.6F, 0.6F}, 12, "position = [0, 0, -1]"));
    settings.anti_aliasing = AntiAliasing::morphological;
    settings.scale = 0.6F;
    const RadianceImage image = settle(1);
    EXPECT_TRUE(std::ranges::all_of(image.pixels, [](Float4 pixel) { return pixel[1] > 0.099F && pixel[1] < 1.001F; }));
    EXPECT_TRUE(is_near(mean_of(image), vec3(0.1F + 0.9F * 0.36F), 0.02F));
}

TEST_F(Upscaling, AnApplicationsUpscalerGetsTheSamplesAndItsPictureIsDeveloped) {
    show(dark_stage +
         glowing_card({0.5F, 0.5F}, 0,
                      "keys = [{ time = 0, position = [0, 0, -2] }, { time = 1, position = [7.5, 0, -2] }]"));
    settings.scale = 0.5F;
    settings.auto_exposure = false;
    settings.exposure = -1;
    settings.tone_curve = ToneCurve::clip;
    std::vector<UpscalerInputs> seen;
    for (const int number : {0, 1}) {
        Frame frame = frame_at(number * frame_seconds, number == 0);
        frame.upscaler = [&](const UpscalerInputs& inputs) {
            seen.push_back(inputs);
            return RadianceImage{inputs.output, std::vector(inputs.output.area(), Float4{1, 1, 1, 1})};
        };
        renderer().render(frame, settings);
    }
    EXPECT_NEAR(renderer().display().pixels[0][1], 187.5, 1);
    ASSERT_EQ(seen.size(), 2);
    EXPECT_TRUE(seen[0].cut && !seen[1].cut);
    EXPECT_NE(seen[0].jitter, seen[1].jitter);
    const UpscalerInputs& last = seen[1];
    const std::size_t on_card = 16 * 32 + 18;
    EXPECT_EQ(last.color.size, (Size{32, 32}));
    EXPECT_NEAR(last.color.pixels[on_card][1], 1, 1e-3);
    EXPECT_NEAR(last.inverse_depth[on_card], 0.5, 1e-4);
    EXPECT_NEAR(last.motion[on_card][0], -2, 1e-2);
    EXPECT_EQ(last.inverse_depth[0], 0);
    EXPECT_FLOAT_EQ(last.exposure, 0.5F);

    Frame frame = frame_at(0);
    frame.upscaler = [](const UpscalerInputs& inputs) { return inputs.color; };
    EXPECT_THROW(renderer().render(frame, settings), Error);
}

TEST_F(Upscaling, CommandsThatCopyTheColourGiveWhatAHostFunctionThatReturnsItDoes) {
    show(room + ceiling_lamp);
    Frame frame = frame_at(0);
    frame.cut = true;
    frame.upscaler = [](const UpscalerInputs& inputs) { return inputs.color; };
    renderer().render(frame, settings);
    const RadianceImage on_host = renderer().radiance();

    int calls = 0;
    frame.upscaler = DeviceUpscaler{[&](const UpscalerPass& pass) {
        ++calls;
        EXPECT_EQ(pass.input, size);
        EXPECT_EQ(pass.motion.size, size.area() * sizeof(Float2));
        EXPECT_TRUE(pass.cut);
        const VkBufferCopy all{pass.color.offset, pass.result.offset, pass.result.size};
        vkCmdCopyBuffer(pass.commands, pass.color.buffer, pass.result.buffer, 1, &all);
    }};
    renderer().render(frame, settings);
    EXPECT_EQ(calls, 1);
    EXPECT_EQ(renderer().radiance().pixels, on_host.pixels);
    EXPECT_GT(mean_of(on_host).g, 0);
}

TEST_F(Upscaling, AGeneratedFrameBeatsBlendingItsNeighboursByFiveDecibels) {
    show(dark_stage + "keys = [{ time = 0, position = [-1, 0, 0] }, { time = 1, position = [5, 0, 0] }]" +
         glowing_card({9, 9}, 20, "position = [0, 0, -2]") +
         glowing_card({0.25F, 0.3F}, 10,
                      "keys = [{ time = 0, position = [-0.5, 0, -1] }, { time = 1, position = [1.9, 0.3, -1] }]"));
    const RadianceImage truth = reference(256, 8.5 * frame_seconds);
    settings.frame_generation = true;
    const RadianceImage first = settle(1);
    EXPECT_EQ(renderer().radiance(PictureKind::between).pixels, first.pixels);
    RadianceImage blend = play(1, 8);
    const RadianceImage later = play(9, 9);
    for (std::size_t index = 0; index < blend.pixels.size(); ++index) {
        blend.pixels[index][1] = (blend.pixels[index][1] + later.pixels[index][1]) / 2;
    }
    EXPECT_GT(psnr_of(renderer().radiance(PictureKind::between), truth), psnr_of(blend, truth) + 5);
}

}  // namespace
}  // namespace dapple
