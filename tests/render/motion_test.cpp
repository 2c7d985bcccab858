#include "test_scenes.h"

namespace dapple {
namespace {

using Movement = RenderTest;

/// The ceiling lamp, switched at a tenth of a second, beside one that stays on.
std::string switched_lamp(int from, int to) {
    return ceiling_lamp + fmt::format(R"(
        interpolation = "step"
        keys = [{{ time = 0, position = [0.6, {}, -0.3] }}, {{ time = 0.095, position = [0.6, {}, -0.3] }}]
        [[lights]]
        type = "point"
        candela = 5
        position = [-1, 2, 1])",
                                      from != 0 ? 2 : 20, to != 0 ? 2 : 20);
}

TEST_F(Movement, BounceLightIsWithinATenthFifteenFramesAfterALampIsSwitched) {
    settings = {};
    settings.view = ViewKind::bounce;
    for (const int on : {1, 0}) {
        show(room + switched_lamp(1 - on, on));
        const RadianceImage in_the_end = settle(24, 1);
        settle(24);
        EXPECT_LT(block_error(play(1, 5 + 15), in_the_end), 0.1F) << on;
    }
}

TEST_F(Movement, AContrastyTextureForgetsTheDarkAsSoonAsAPlainOne) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        patterns.checks = { type = "checker", size = [0.03, 0.03], second_color = 0 }
        shapes = [{ type = "plane", size = [9, 9], material = { pattern = "checks", specular = 0 } }]
        cameras = [{ position = [0, 1, 0], rotation = [-90, 0, 0], height = 1 }]
        [[lights]]
        type = "point"
        candela = 10
        interpolation = "step"
        keys = [{ time = 0, position = [0, -2, 0] }, { time = 0.01, position = [0, 2, 0] }])");
    const vec3 lit = mean_of(reference(16, 1));
    settle(48);
    EXPECT_TRUE(is_near(mean_of(play(1, 15)), lit, 0.1F));
}

TEST_F(Movement, AStillPictureChangesByUnderThreeTenthsOfAPercentAFrame) {
    show(room + ceiling_lamp);
    settle(32);
    DisplayImage before = renderer().display();
    double change = 0;
    double sum = 0;
    for (int frame = 1; frame <= 8; ++frame) {
        play(frame, frame);
        const DisplayImage after = renderer().display();
        for (std::size_t pixel = 0; pixel < after.pixels.size(); ++pixel) {
            change += std::abs(after.pixels[pixel][1] - before.pixels[pixel][1]);
            sum += after.pixels[pixel][1];
        }
        before = after;
    }
    EXPECT_LT(change / sum, 0.003);
}

/// A red figure on two legs that a skin carries across the room at 1.5 m/s.
std::shared_ptr<Scene> room_with_walker() {
    auto scene = scene_from(room + ceiling_lamp + R"(
        [[shapes]]
        name = "walker"
        type = "arch"
        size = [0.5, 1.6, 0.3]
        opening = [0.2, 0.8]
        material = "red"
        [[instances]]
        name = "hips"
        group = "nothing"
        interpolation = "linear"
        keys = [{ time = 0, position = [-0.2, 0.81, -0.6] }, { time = 1, position = [1.3, 0.81, -0.6] }]
        [groups.nothing])");
    const auto named = [&](const char* name) { return std::ranges::find(scene->nodes, name, &Node::name); };
    scene->skins = {{{static_cast<Index>(named("hips") - scene->nodes.begin())}, {identity_matrix}}};
    named("walker")->skin = 0;
    Primitive& body = scene->meshes[named("walker")->mesh].primitives[0];
    body.influences = {std::vector<JointInfluence>(body.positions.size(), {{}, {1, 0, 0, 0}})};
    return scene;
}

TEST_F(Movement, AWalkingCharacterLeavesNoTrailInShadowsOrBounceLight) {
    size = {96, 96};
    show(room_with_walker());
    for (const ViewKind view : {ViewKind::direct, ViewKind::bounce}) {
        settings.view = view;
        const RadianceImage arrived = settle(24, 0.5);
        const float if_nothing_followed = block_error(settle(24), arrived);
        EXPECT_LT(block_error(play(1, 30), arrived), 0.25F * if_nothing_followed) << settings.get("view");
    }
}

TEST_F(Movement, AFlyingCameraKeepsThePathTracersLight) {
    size = {96, 96};
    const std::string flight = room + R"(
        interpolation = "linear"
        keys = [{ time = 0, position = [-1.2, 1.4, 1.9] }, { time = 0.4, position = [1.2, 1.4, 1] }])";
    show(flight + ceiling_lamp);
    const RadianceImage truth = reference(128, 0.4);
    for (const float scale : {1.0F, 0.5F}) {
        settings.scale = scale;
        settle(8);
        EXPECT_LT(block_error(play(1, 24), truth), 0.06F) << scale;
    }
}

}  // namespace
}  // namespace dapple
