// Projections, the lens and the shutter, in both modes.
#include <numbers>

#include "test_scenes.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// With a field of view of 53.13 degrees, the picture is as many metres high as it is far away.
const std::string white_sky = R"(
    environment = { type = "constant", radiance = 1 }
    [[cameras]]
    fov = 53.130102
    interpolation = "linear"
)";

/// A black card that faces the camera.
std::string card(vec2 size, const std::string& placement) {
    return fmt::format(
        "\n[[shapes]]\ntype = 'plane'\nmaterial = 'black'\nrotation = [90, 0, 0]\ninterpolation = 'linear'\nsize = "
        "[{}, {}]\n{}\n",
        size.x, size.y, placement);
}

/// The dark in a white picture, in pixels.
struct Blot {
    explicit Blot(const RadianceImage& image) {
        dvec2 sum(0);
        dvec2 squares(0);
        for (uint index = 0; index < image.pixels.size(); ++index) {
            const double dark = 1 - image.pixels[index][1];
            const dvec2 place = dvec2(index % image.size.width, index / image.size.width) + 0.5;
            area += dark;
            sum += dark * place;
            squares += dark * place * place;
        }
        center = sum / area;
        variance = squares / area - center * center;
    }

    double area = 0;
    dvec2 center;
    dvec2 variance;
};

double summed_difference(const RadianceImage& image, const RadianceImage& other) {
    double sum = 0;
    for (std::size_t index = 0; index < image.pixels.size(); ++index) {
        sum += std::abs(image.pixels[index][1] - other.pixels[index][1]);
    }
    return sum;
}

class Photographs : public RenderTest {
protected:
    Photographs() {
        size = {64, 64};
        settings.auto_exposure = false;
        settings.tone_curve = ToneCurve::clip;
    }

    /// An aperture that blurs by this radius in pixels for each dioptre out of focus. The focal length is 24 mm.
    void open_lens(float pixels_per_dioptre, float focus_distance) {
        settings.depth_of_field = 8;
        settings.f_stop = 8 * 0.024F * static_cast<float>(size.height) / (2 * pixels_per_dioptre);
        settings.focus_distance = focus_distance;
    }

    /// The displayed picture, made linear again.
    static RadianceImage shown() {
        const DisplayImage display = renderer().display();
        RadianceImage image{display.size, {}};
        for (const auto& pixel : display.pixels) {
            const float value = static_cast<float>(pixel[1]) / 255;
            const float linear = value < 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
            image.pixels.push_back({linear, linear, linear, 1});
        }
        return image;
    }

    RadianceImage through_shutter(double time) {
        Settings exact = settings;
        exact.mode = Mode::reference;
        exact.reference_samples = 64;
        exact.reference_shutter = true;
        Frame frame = frame_at(time);
        frame.interval = frame_seconds;
        frame.camera_path = [&](double moment) { return frame_at(moment).viewpoint; };
        renderer().render(frame, exact);
        return renderer().radiance();
    }

    /// Something 16 pixels a side that moves by `way` pixels while the shutter is open, at frame 3.
    void expect_streak(dvec2 way) {
        const double time = 3 * frame_seconds;
        const RadianceImage truth = through_shutter(time);
        const RadianceImage sharp = reference(64, time);
        const dvec2 added = Blot(truth).variance - Blot(sharp).variance;
        EXPECT_NEAR(added.x, way.x * way.x / 12, 0.3);
        EXPECT_NEAR(added.y, way.y * way.y / 12, 0.3);
        EXPECT_LT(distance(Blot(truth).center, Blot(sharp).center), 0.05);

        settle(4);
        const RadianceImage radiance = play(1, 3);
        const RadianceImage blurred = shown();
        const dvec2 width = sqrt(12.0 * abs(Blot(blurred).variance - Blot(radiance).variance));
        EXPECT_NEAR(length(width), length(way), 0.1 * length(way));
        EXPECT_NEAR(Blot(blurred).area / Blot(radiance).area, 1, 0.03);
        EXPECT_LT(summed_difference(blurred, truth), 0.35 * summed_difference(radiance, truth));
    }
};

TEST_F(Photographs, LensShiftMovesThePictureWithoutTurningIt) {
    show(white_sky + "shift = [0.25, 0.125]" + card({0.5, 0.5}, "position = [0, 0, -2]"));
    for (const RadianceImage& image : {reference(32), settle(16)}) {
        EXPECT_LT(distance(Blot(image).center, dvec2(32 - 16, 32 + 8)), 0.1);
        EXPECT_NEAR(Blot(image).area, 256, 3);
    }
}

TEST_F(Photographs, TheCircleOfConfusionIsThatOfAThinLensBeforeAndBehindTheFocus) {
    for (const auto& [depth, focus] : {std::pair(1.0F, 2.0F), std::pair(2.0F, 1.0F)}) {
        show(white_sky + card(vec2(depth / 4), fmt::format("position = [0, 0, {}]", -depth)));
        settings.depth_of_field = 0;
        const RadianceImage sharp = reference(64);
        for (const float radius : {2.5F, 6.0F, 12.0F}) {
            // Behind the focus the sky is blurred twice as much as the card.
            open_lens(2 * radius, focus);
            const RadianceImage truth = reference(128);
            const RadianceImage image = settle(8);
            const auto radius_in = [&](const RadianceImage& blurred) {
                return 2 *
                       std::sqrt(Blot(blurred).variance.x - (16 * 16 + 1) / 12.0);  // Less the card's, and a pixel's
            };
            SCOPED_TRACE(fmt::format("radius {} at {} m", radius, depth));
            EXPECT_NEAR(radius_in(truth), radius, 0.03 * radius);
            EXPECT_NEAR(radius_in(image), radius, 0.15 * radius);
            EXPECT_NEAR(Blot(image).area, 256, 0.05 * 256);
            EXPECT_LT(summed_difference(image, truth), 0.25 * summed_difference(sharp, truth));
        }
    }
}

TEST_F(Photographs, AutofocusKeepsTheCentreSharpAgainstABlurredBackgroundAtAnyScale) {
    show(white_sky + card({0.5, 0.5}, "position = [0, 0, -2]"));
    const RadianceImage exact = reference(32);
    open_lens(16, 0);
    EXPECT_LT(summed_difference(reference(32), exact), 1);
    for (const float scale : {1.0F, 0.5F}) {
        settings.scale = scale;
        settings.depth_of_field = 0;
        const RadianceImage sharp = settle(16);
        open_lens(16, 0);
        EXPECT_LT(summed_difference(settle(16), sharp), 2) << scale;
    }
}

TEST_F(Photographs, AMovingObjectIsBlurredAsFarAsItTravelsWhileTheShutterIsOpen) {
    // 12 pixels right and 6 up in each frame
    show(
        white_sky +
        card(
            {0.5, 0.5},
            "keys = [{ time = 0, position = [-1.125, -0.5625, -2] }, { time = 0.1, position = [1.125, 0.5625, -2] }]"));
    settings.shutter_angle = 360;
    expect_streak({12, 6});
    settings.scale = 0.5F;
    settings.shutter_angle = 330;
    expect_streak({11, 5.5});
}

TEST_F(Photographs, AMovingCameraBlursWhatStandsStill) {
    show(white_sky + "keys = [{ time = 0, position = [0, -1.5, 0] }, { time = 0.1, position = [0, 1.5, 0] }]" +
         card({0.5, 0.5}, "position = [0, 0, -2]"));
    settings.shutter_angle = 270;
    expect_streak({0, 12});
}

TEST_F(Photographs, ASkinBlursWhatItCarries) {
    const auto skinned = scene_from(white_sky + card({0.5, 0.5}, "name = 'card'") + R"(
        [[instances]]
        name = "joint"
        group = "nothing"
        rotation = [90, 0, 0]
        interpolation = "linear"
        keys = [{ time = 0, position = [-1.125, 0, -2] }, { time = 0.1, position = [1.125, 0, -2] }]
        [groups.nothing])");
    const auto named = [&](const char* name) { return std::ranges::find(skinned->nodes, name, &Node::name); };
    skinned->skins = {{{static_cast<Index>(named("joint") - skinned->nodes.begin())}, {identity_matrix}}};
    named("card")->skin = 0;
    Primitive& body = skinned->meshes[named("card")->mesh].primitives[0];
    body.influences = {std::vector<JointInfluence>(body.positions.size(), {{}, {1, 0, 0, 0}})};
    show(skinned);
    settings.shutter_angle = 360;
    expect_streak({12, 0});
}

TEST_F(Photographs, RadianceHoldsNoneOfTheDisplaysEffectsAndACutIsNotBlurred) {
    show(white_sky +
         card({0.5, 0.5}, "keys = [{ time = 0, position = [-1, 0, -2] }, { time = 0.1, position = [1, 0, -2] }]"));
    settings.shutter_angle = 0;
    settle(2);
    const RadianceImage plain = play(1, 2);
    settings.shutter_angle = 360;
    const RadianceImage after_cut = settle(1, 0.05);
    EXPECT_LT(summed_difference(shown(), after_cut), 0.5);

    settings.bloom = settings.grain = settings.sharpening = settings.tint = settings.exposure = 1;
    settle(1);
    settle(2);
    EXPECT_EQ(play(1, 2).pixels, plain.pixels);
}

TEST_F(Photographs, AVolumeTakesEffectAsTheCameraEntersIt) {
    show(white_sky + R"(keys = [{ time = 0, position = [0, 0, 2.5] }, { time = 2, position = [0, 0, 0.5] }]
        [[volumes]]
        blend_distance = 2
        settings.camera.ev = 2)");
    for (const double time : {0.0, 1.0, 2.0}) {
        reference(1, time);
        EXPECT_NEAR(mean_of(shown()).g, std::exp2(-time), 0.005);
    }
}

std::shared_ptr<Scene> as_panorama(std::shared_ptr<Scene> scene) {
    scene->cameras[0].projection = Projection::panorama;
    return scene;
}

TEST_F(Photographs, APanoramaShowsEachDirectionAtItsLongitudeAndLatitude) {
    size = {96, 48};
    // 135 degrees to the right, 30 degrees up, and 15 degrees in radius
    const vec3 toward(std::sqrt(0.375F), 0.5F, std::sqrt(0.375F));
    show(as_panorama(scene_from(
        white_sky + fmt::format("[[shapes]]\ntype = 'sphere'\nmaterial = 'black'\nradius = {}\nposition = [{}, {}, {}]",
                                std::sin(pi / 12), toward.x, toward.y, toward.z))));
    for (const RadianceImage& image : {reference(32), settle(16)}) {
        EXPECT_LT(distance(Blot(image).center, dvec2(48 + 36, 24 - 8)), 0.25);
        EXPECT_NEAR(Blot(image).area, pi * 4 * 4 / std::cos(pi / 6), 2);
    }
}

TEST_F(Photographs, MotionBlurCrossesAPanoramasSeam) {
    size = {96, 48};
    // The camera turns by 8 pixels a frame, and at frame 3 has the card behind it.
    show(as_panorama(scene_from(white_sky +
                                "keys = [{ time = 0, rotation = [0, 85, 0] }, { time = 0.1, rotation = [0, 265, 0] }]" +
                                card({1, 1}, "position = [0, 0, -1]"))));
    settings.shutter_angle = 360;
    const RadianceImage truth = through_shutter(3 * frame_seconds);
    settle(4);
    const RadianceImage radiance = play(1, 3);
    EXPECT_LT(summed_difference(shown(), truth), 0.35 * summed_difference(radiance, truth));
}

TEST_F(Photographs, AMovingPanoramaKeepsThePathTracersLightAtItsSeamAndPoles) {
    size = {128, 64};
    show(as_panorama(scene_from(room + R"(
        interpolation = "linear"
        keys = [{ time = 0, position = [0, 1.4, 0.6], look_at = [-1, 1.4, -1] }, { time = 0.4, position = [0.5, 1.2, 0.3], look_at = [2, 1.2, 0] }])" +
                                ceiling_lamp)));
    const RadianceImage truth = reference(64, 0.4);
    settle(8);
    const RadianceImage image = play(1, 24);
    EXPECT_LT(block_error(image, truth), 0.06F);
    const vec3 gain_elsewhere = mean_of(image) / mean_of(truth);
    for (const float left : {0.0F, 63.0F / 64}) {
        const vec2 to(left + 1.0F / 64, 1);
        EXPECT_TRUE(is_near(mean_of(image, {left, 0}, to), mean_of(truth, {left, 0}, to) * gain_elsewhere, 0.03F));
    }
}

}  // namespace
}  // namespace dapple
