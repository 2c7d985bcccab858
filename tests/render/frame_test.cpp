#include "render/frame.h"

#include "test_scenes.h"

namespace dapple {
namespace {

const std::string shiny_things = R"(
    [[shapes]]
    type = "sphere"
    position = [0.6, 0.5, -0.4]
    material = { transmission = 1, solid = true, roughness = 0, base_color = 1 }
    keys = [{ time = 0, position = [0.6, 0.5, -0.4] }, { time = 1, position = [0.2, 0.5, -0.4] }]
    [[shapes]]
    type = "plane"
    size = [3, 3]
    position = [0, 0.005, 0]
    material = { roughness = 0.2 }
)";

bool is_valid(const RadianceImage& image) {
    return std::ranges::all_of(image.pixels, [](const Float4& pixel) {
        return std::ranges::all_of(pixel, [](float value) { return value >= 0 && std::isfinite(value); });
    });
}

using Frames = RenderTest;

TEST_F(Frames, StrictModeGivesTheIdenticalPicture) {
    show(room + ceiling_lamp + shiny_things);
    settle(2);
    const RadianceImage usual = play(1, 3);
    settings.strict = true;
    settle(2);
    EXPECT_EQ(play(1, 3).pixels, usual.pixels);
}

TEST_F(Frames, AnySizeMayFollowAnyOther) {
    show(room + ceiling_lamp + shiny_things);
    settings.strict = true;
    settle(1);
    for (const Size next : {Size{1, 1}, {37, 11}, {11, 37}, {48, 48}}) {
        size = next;
        const RadianceImage image = play(1, 2);
        EXPECT_EQ(image.size, next);
        EXPECT_TRUE(is_valid(image));
        EXPECT_GT(mean_of(image).r, 0.1F);
    }
}

TEST_F(Frames, ATransparentBackgroundGivesCoverageAsAlphaInBothModes) {
    show(R"(
        environment = { type = "constant", radiance = 2 }
        shapes = [{ type = "plane", size = [1.03, 4], material = "grey" }]
        cameras = [{ position = [0, 1, 0], rotation = [-90, 0, 0], height = 2 }])");
    background = Background{.transparent = true};
    for (const RadianceImage& image : {reference(32), settle(16)}) {
        float alpha = 0;
        for (const Float4& pixel : image.pixels) {
            alpha += pixel[3] / static_cast<float>(image.pixels.size());
        }
        EXPECT_NEAR(alpha, 0.515F, 0.003F);
        EXPECT_TRUE(is_near(mean_of(image), vec3(0.515F), 0.01F));
    }
}

TEST_F(Frames, AutomaticExposureShowsTheSamePictureInMoonlightAndSunlight) {
    std::vector<DisplayImage> shown;
    for (const float brightness : {1.0F / 4096, 65536.0F}) {
        const auto lit = scene_from(room + ceiling_lamp);
        lit->lights[0].intensity *= brightness;
        show(lit);
        settle(2);
        shown.push_back(renderer().display());
    }
    double mean = 0;
    for (std::size_t pixel = 0; pixel < shown[0].pixels.size(); ++pixel) {
        ASSERT_NEAR(shown[0].pixels[pixel][1], shown[1].pixels[pixel][1], 2);
        mean += shown[0].pixels[pixel][1] / static_cast<double>(size.area());
    }
    EXPECT_NEAR(mean, 118, 20);  // Middle grey in sRGB
}

TEST_F(Frames, ToneCurvesPassThroughTheirPublishedPoints) {
    settings.auto_exposure = false;
    const auto shown = [&](ToneCurve curve, float radiance) {
        settings.tone_curve = curve;
        background = Background{{radiance, radiance, radiance}};
        reference(1);
        return renderer().display().pixels[0][1];
    };
    show("environment = { type = 'constant', radiance = 0 }\ncameras = [{}]");
    EXPECT_NEAR(shown(ToneCurve::clip, 0.5F), 187.5, 1);
    EXPECT_NEAR(shown(ToneCurve::neutral, 0.54F), 187.5, 1);  // Less the 0.04 that a dielectric reflects
    EXPECT_NEAR(shown(ToneCurve::neutral, 1.04F), 241, 1);    // 1 - 0.24^2 / 0.48 = 0.88
    EXPECT_NEAR(shown(ToneCurve::agx, 0.18F), 128.5, 1.5);    // 0.5 before a gamma of 2.2
    EXPECT_EQ(shown(ToneCurve::agx, 17), 255);
    EXPECT_EQ(shown(ToneCurve::agx, 0), 0);
}

TEST_F(DeviceTest, TheFirstFrameBuildsEveryPipeline) {
    const auto scene = scene_from(room + ceiling_lamp + shiny_things);
    Settings settings;
    settings.probe_budget = 64;
    DeviceScene world(graph, *scene, pose_at(*scene, 0), dvec3(0), settings);
    const CoarseWorld coarse(world);
    RealtimeFrame realtime;
    std::vector<std::size_t> counts;
    for (const double time : {0.0, 0.0, 0.1, 0.2}) {
        const bool changed = world.update(graph, pose_at(*scene, time), settings);
        realtime.render(graph, world, coarse, {{16, 16}, viewpoint_of(*scene, camera_nodes(*scene)[0], time)}, settings,
                        changed);
        graph.wait();
        counts.push_back(graph.pipeline_count());
    }
    EXPECT_EQ(counts.back(), counts.front());
}

}  // namespace
}  // namespace dapple
