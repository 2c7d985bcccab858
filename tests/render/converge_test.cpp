#include "test_scenes.h"

namespace dapple {
namespace {

class Converging : public RenderTest {
protected:
    Converging() {
        size = {24, 16};
        show(room + ceiling_lamp);
    }
};

TEST_F(Converging, FractionsOfAPathAPixelAddUpToThePathTracersPicture) {
    settings.reference_samples = 4;
    EXPECT_EQ(renderer().converge(frame_at(0), settings, 0.25), 0);
    const RadianceImage preview = renderer().radiance(PictureKind::reference);
    EXPECT_EQ(renderer().converge(frame_at(0), settings, 0.25), 0.25);
    EXPECT_EQ(renderer().converge(frame_at(0), settings, 3.25), 3.5);
    EXPECT_EQ(renderer().converge(frame_at(0), settings, 9), 4);
    const RadianceImage converged = renderer().radiance(PictureKind::reference);

    const RadianceImage truth = reference(4);
    for (std::size_t pixel = 0; pixel < truth.pixels.size(); ++pixel) {
        ASSERT_NEAR(converged.pixels[pixel][1], truth.pixels[pixel][1], 1e-4F);
    }
    EXPECT_TRUE(is_near(mean_of(preview), mean_of(truth), 0.25F));
}

TEST_F(Converging, ItStartsAgainOnlyWhenThePictureWouldDiffer) {
    Frame frame = frame_at(0);
    const auto add = [&] { return renderer().converge(frame, settings); };
    add();
    settings.exposure = 1;
    settings.scale = 0.5F;
    frame.time = 3;
    EXPECT_EQ(add(), 2);
    frame.viewpoint.world_from_camera[12] += 0.1;
    EXPECT_EQ(add(), 1);
    renderer().set_light(0, scene->lights[0]);
    renderer().render(frame, settings);
    EXPECT_EQ(add(), 1);
    EXPECT_EQ(add(), 2);
}

TEST_F(Converging, TheRealTimeFrameIsUndisturbedAndLendsItsExposure) {
    const RadianceImage alone = settle(6);
    for (int frame = 0; frame < 6; ++frame) {
        renderer().render(frame_at(0, frame == 0), settings);
        renderer().converge(frame_at(0), settings, 16);
    }
    EXPECT_EQ(renderer().radiance().pixels, alone.pixels);

    const auto mean_level = [](const DisplayImage& image) {
        double sum = 0;
        for (const auto& pixel : image.pixels) {
            sum += pixel[1];
        }
        return sum / static_cast<double>(image.pixels.size());
    };
    const double level = mean_level(renderer().display());
    EXPECT_NEAR(mean_level(renderer().display(PictureKind::reference)), level, 4);

    // With an exposure of its own, it would make up for the dimmer lamp.
    Light lamp = scene->lights[0];
    lamp.intensity /= 16;
    renderer().set_light(0, lamp);
    renderer().converge(frame_at(0), settings, 16);
    EXPECT_LT(mean_level(renderer().display(PictureKind::reference)), level / 2);
}

}  // namespace
}  // namespace dapple
