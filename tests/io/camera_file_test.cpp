#include "expectations.h"
#include "io/scene_file/scene_file.h"
#include "scene/validate.h"
#include "scene/volumes.h"

namespace dapple {
namespace {

/// The text begins on line 2.
Scene read(const std::string& text) {
    return read_scene_file("version = 1\n" + text, "test.toml", {});
}

Settings settings_in(const Scene& scene, const dvec3& camera, double time = 0) {
    return settings_at(scene, pose_at(scene, time), camera, Settings());
}

TEST(CameraKeys, GiveShiftAndPanoramas) {
    const Scene scene =
        read("cameras = [{ shift = [0.1, -0.25] }, { panorama = true }, { panorama = false, fov = 30 }]");
    EXPECT_TRUE(is_near(scene.cameras[0].shift, {0.1, -0.25}));
    EXPECT_EQ(scene.cameras[1].projection, Projection::panorama);
    EXPECT_EQ(scene.cameras[2].projection, Projection::perspective);
    EXPECT_TRUE(refuses("fov", [] { read("cameras = [{ panorama = true, fov = 30 }]"); }));
}

TEST(CameraKeys, ATurntableCirclesWhatTheCameraLooksAtAtAConstantSpeed) {
    const Scene scene =
        read("cameras = [{ position = [5, 2, 3], look_at = [5, 1, 0], turntable = { seconds = 8, turns = 2 } }]");
    const Turntable turntable{look_at({5, 2, 3}, {5, 1, 0}, 1), {5, 1, 0}, 8};
    EXPECT_EQ(duration(scene), 16);
    for (const double time : {0.0, 0.7, 3.1, 13.0}) {
        const Matrix4 wanted = viewpoint_of(turntable, time).world_from_camera;
        EXPECT_TRUE(is_near(viewpoint_of(scene, camera_nodes(scene)[0], time).world_from_camera,
                            {wanted.begin(), wanted.end()}));
    }
}

TEST(Volumes, NumbersBlendWithoutAStepAndChoicesFlipHalfWay) {
    const Scene scene = read(R"([[volumes]]
        size = [2, 2, 2]
        blend_distance = 4
        settings = { camera.exposure = 2, camera.depth_of_field = 1, gi.rays = 5, camera.tone_curve = "agx", camera.dither = false })");
    constexpr double stride = 0.01;
    Settings before = settings_in(scene, {6, 0, 0});
    EXPECT_EQ(before, Settings());
    for (int step = 599; step >= 0; --step) {
        const double x = (step + 0.5) * stride;
        const Settings now = settings_in(scene, {x, 0, 0});
        EXPECT_GE(now.exposure, before.exposure);
        EXPECT_LE(now.exposure - before.exposure,
                  1.501 * 2 * stride / 4);  // A smooth step is 1.5 times as steep as a ramp
        EXPECT_FLOAT_EQ(now.depth_of_field, now.exposure / 2);
        EXPECT_NEAR(now.gi_rays, 1 + 2 * now.exposure, 0.5001);
        EXPECT_EQ(now.tone_curve, x < 3 ? ToneCurve::agx : ToneCurve::neutral);
        EXPECT_EQ(now.dither, x > 3);
        before = now;
    }
    EXPECT_EQ(before.exposure, 2);
}

TEST(Volumes, NothingLiesBetweenAutofocusAndADistance) {
    const Scene scene = read("volumes = [{ blend_distance = 2, settings.camera.focus_distance = 3 }]");
    EXPECT_EQ(settings_in(scene, {1.6, 0, 0}).focus_distance, 0);
    EXPECT_EQ(settings_in(scene, {1.4, 0, 0}).focus_distance, 3);
}

TEST(Volumes, CannotBringMotionBlurIntoARadianceFile) {
    EXPECT_FALSE(
        settings_in(read("volumes = [{ settings.camera.reference_shutter = true }]"), {0, 0, 0}).reference_shutter);
}

TEST(Volumes, TheHigherPriorityBlendsFromTheLowerAndKeepsItsOtherSettings) {
    const Scene scene = read(R"(volumes = [
        { priority = 1, blend_distance = 2, settings.camera.exposure = 4 },
        { size = [9, 9, 9], settings.camera = { exposure = 2, grain = 0.5 } }])");
    EXPECT_EQ(settings_in(scene, {0, 0, 0}).exposure, 4);
    EXPECT_EQ(settings_in(scene, {0, 0, 0}).grain, 0.5F);
    EXPECT_EQ(settings_in(scene, {1.5, 0, 0}).exposure, 3);
    EXPECT_EQ(settings_in(scene, {4.6, 0, 0}), Settings());
}

TEST(Volumes, FollowTheirGroupAndBlendOverMetresWhateverTheScale) {
    const Scene scene = read(R"(
        groups.hall.volumes = [{ size = [4, 1, 1], blend_distance = 2, settings.camera.exposure = 2 }]
        [[instances]]
        group = "hall"
        scale = 3
        rotation = [0, 90, 0]
        keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [0, 50, 0] }]
        repeat = { count = 2, step = [100, 0, 0] }
        [[volumes]]
        scale = 0
        blend_distance = 1000
        settings.camera.exposure = 9)");
    EXPECT_FLOAT_EQ(settings_in(scene, {100, 0, 7}).exposure, 1);
    EXPECT_FLOAT_EQ(settings_in(scene, {2.5, 50, 0}, 1).exposure, 1);
    EXPECT_EQ(settings_in(scene, {0, 0, 0}, 1).exposure, 0);
}

TEST(Volumes, BadKeysNameTheirLineAndTheNearestKey) {
    EXPECT_TRUE(refuses("line 3: there is no setting 'camera.blom'; the nearest is 'camera.bloom'",
                        [] { read("[[volumes]]\nsettings.camera.blom = 1"); }));
    EXPECT_TRUE(refuses("line 3: the setting 'camera.bloom' takes a number from 0 to 1",
                        [] { read("[[volumes]]\nsettings.camera.bloom = 2"); }));
    for (const char* words : {"line 4", "'blend_distance'"}) {
        EXPECT_TRUE(refuses(words, [] { read("[[volumes]]\nsettings = {}\nblend_distanse = 1"); }));
    }
    EXPECT_TRUE(
        refuses("settings in volumes", [] { read("volumes = [{ settings.seed = 1, repeat.count = 200000 }]"); }));
    EXPECT_TRUE(refuses("volume \"hall\": node index", [] { validate(Scene{.volumes = {{.name = "hall"}}}); }));
}

}  // namespace
}  // namespace dapple
