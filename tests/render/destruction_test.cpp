#include "dapple/effects.h"
#include "render/test_scenes.h"

namespace dapple {
namespace {

using Ruins = RenderTest;

const std::string two_tiles = R"(
    environment = { type = "constant", radiance = 1 }
    materials.healthy = { base_color = 0.8, specular = 0, ruined = "red" }
    cameras = [{ position = [0, 5, 0], direction = [0, -1, 0], height = 2 }]
    shapes = [{ name = "left", type = "plane", size = [1, 2], position = [-0.5, 0, 0], material = "healthy" },
              { type = "plane", size = [1, 2], position = [0.5, 0, 0], material = "healthy" }]
)";

TEST_F(Ruins, AnObjectShowsItsOtherLookFromItsTimeOnUntilItIsRestored) {
    show(two_tiles + "ruins = [{ object = 'left', start = 1 }]");
    EXPECT_TRUE(is_near(mean_of(reference(4, 0.5)), vec3(0.8F), 0.01F));
    for (const RadianceImage& image : {reference(4, 1), settle(4, 1)}) {
        EXPECT_TRUE(is_near(mean_of(image, {0, 0}, {0.45F, 1}), {0.7F, 0.1F, 0.1F}, 0.02F));
        EXPECT_TRUE(is_near(mean_of(image, {0.55F, 0}, {1, 1}), vec3(0.8F), 0.02F));
    }
    renderer().set_ruins({});
    EXPECT_TRUE(is_near(mean_of(reference(4, 1)), vec3(0.8F), 0.01F));
}

TEST_F(Ruins, ARegionSpreadsOverTheAreaOfItsCircle) {
    show(two_tiles + "ruins = [{ position = [0, 0, 0], radius = 1, raggedness = 0, seconds = 2 }]");
    for (const float radius : {0.5F, 1.0F}) {
        const float green = 0.8F - 0.7F * std::numbers::pi_v<float> * radius * radius / 4;
        EXPECT_NEAR(mean_of(reference(16, 2 * radius)).g, green, 0.005);
        EXPECT_NEAR(mean_of(settle(8, 2 * radius)).g, green, 0.01);
    }
}

using Breaking = RenderTest;

// The picture holds only the ground: the shadow of a red tree on the left, and on the right its red light.
const std::string tree = R"(
    environment = { type = "constant", radiance = 0 }
    lights = [{ type = "sun", lux = 10, direction = [-1, -1, 0] }]
    cameras = [{ position = [-1.5, 0.3, 0], direction = [0, -1, 0], height = 8 }]
    shapes = [{ type = "plane", size = [80, 80], material = "grey" }]
    instances = [{ name = "tree", group = "tree" }]
    groups.tree.shapes = [{ type = "cylinder", radius = 0.15, height = 3, anchor = "base", segments = 8, material = "red" },
                          { type = "sphere", radius = 1.5, position = [0, 4, 0], segments = 12, material = "red" }]
    destruction.breakables = [{ object = "tree", pieces = 8 }]
)";

TEST_F(Breaking, ATreeTakesItsShadowAndItsBounceLightWithIt) {
    show(tree);
    const auto in_shadow = [](const RadianceImage& image) { return mean_of(image, {0.14F, 0.46F}, {0.22F, 0.54F}).g; };
    const auto red_light = [](const RadianceImage& image) {
        const vec3 beside = mean_of(image, {0.8F, 0.3F}, {1, 0.7F});
        return beside.r - beside.g;
    };
    const RadianceImage before = settle(16);
    EXPECT_FALSE(renderer().strike({.point = {9, 3, 0}}));
    EXPECT_TRUE(renderer().strike({.time = 0.01, .point = {0, 3.5, 0.5}, .velocity = {0, 4, -25}}));
    EXPECT_FALSE(renderer().strike({.time = 0.02, .point = {0, 3.5, 0.5}}));
    play(1, 4);
    const RadianceImage after = play(600, 615);
    const float sunlit = 0.5F * 10 * std::sqrt(0.5F) / std::numbers::pi_v<float>;
    EXPECT_LT(in_shadow(before), 0.05 * sunlit);
    EXPECT_NEAR(in_shadow(after), sunlit, 0.03 * sunlit);
    EXPECT_GT(red_light(before), 0.02 * sunlit);
    EXPECT_LT(red_light(after), 0.4 * red_light(before));
    RecordProperty("light", fmt::format("shadow {} {} red {} {}", in_shadow(before) / sunlit, in_shadow(after) / sunlit,
                                        red_light(before) / sunlit, red_light(after) / sunlit));
}

TEST_F(Breaking, RepeatsExactlyFromTheSameSeed) {
    const auto picture = [&](int seed) {
        show(tree + fmt::format("destruction.seed = {}\n", seed) +
             "destruction.blows = [{ time = 0.5, position = [0, 3, 0], velocity = [-3, 0, 0] }]");
        return settle(2, 3).pixels;
    };
    EXPECT_EQ(picture(1), picture(1));
    EXPECT_NE(picture(1), picture(2));
}

}  // namespace
}  // namespace dapple
