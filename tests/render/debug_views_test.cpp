#include <set>

#include "test_scenes.h"

namespace dapple {
namespace {

using Color = std::array<std::uint8_t, 4>;

/// Seen from above, 2 m across: a grey floor 4 m away on the left, and a red shelf 1 m away on the right.
const std::string floor_and_shelf = R"(
    environment = { type = "constant", radiance = 0 }
    shapes = [{ type = "plane", size = [20, 20], material = "grey" },
              { type = "plane", size = [20, 20], position = [10, 3, 0], material = "red" }]
    cameras = [{ position = [0, 4, 0], rotation = [-90, 0, 0], height = 2 }]
    lights = [{ type = "point", candela = 8, position = [0, 6, 0] }]
)";

testing::AssertionResult is_color(Color color, vec3 wanted) {
    const vec3 difference = glm::abs(vec3(color[0], color[1], color[2]) - 255.0F * wanted);
    return testing::AssertionResult(glm::all(glm::lessThan(difference, vec3(1.6F))))
           << fmt::format("it is {} {} {}", color[0], color[1], color[2]);
}

class DebugViews : public RenderTest {
protected:
    DebugViews() { size = {24, 24}; }

    std::vector<Color> shown(ViewKind view, int frames = 1) {
        settings.view = view;
        settle(frames);
        return renderer().display().pixels;
    }

    static double share_of(const std::vector<Color>& pixels, vec3 color) {
        return static_cast<double>(
                   std::ranges::count_if(pixels, [&](Color pixel) { return bool{is_color(pixel, color)}; })) /
               static_cast<double>(pixels.size());
    }
};

TEST_F(DebugViews, GBufferChannelsShowTheirValuesAtAnyScale) {
    show(floor_and_shelf);
    settings.scale = 0.5F;
    EXPECT_TRUE(is_color(shown(ViewKind::normal).front(), {0.5F, 1, 0.5F}));
    EXPECT_TRUE(is_color(shown(ViewKind::roughness).front(), vec3(0.5F)));
    EXPECT_TRUE(is_color(shown(ViewKind::throughput).front(), vec3(1)));
    const std::vector<Color> depths = shown(ViewKind::depth);  // 4 m and 1 m, around a typical 2 m
    EXPECT_EQ(share_of(depths, vec3(0.2F)), 0.5);
    EXPECT_TRUE(is_color(depths.back(), vec3(0.8F)));
    shown(ViewKind::albedo);
    EXPECT_TRUE(is_near(mean_of(renderer().radiance(), {0.5F, 0}), {0.7F, 0.1F, 0.1F}, 0.03F));
}

TEST_F(DebugViews, MetalAndEmissionShowWhereTheyAre) {
    const auto glowing = scene_from(floor_and_shelf);
    Material& shelf = *std::ranges::find(glowing->materials, "red", &Material::name);
    shelf = {.metallic = 0.6F, .roughness = 0.4F, .emissive = {8, 2, 0}};
    show(glowing);
    EXPECT_EQ(share_of(shown(ViewKind::metallic), vec3(0.6F)), 0.5);
    EXPECT_EQ(share_of(shown(ViewKind::roughness), vec3(0.4F)), 0.5);
    EXPECT_EQ(share_of(shown(ViewKind::emission), {1, 0.537F, 0}), 0.5);  // A quarter, in sRGB
}

TEST_F(DebugViews, MotionIsTheWayThatSurfacesWentInOutputPixels) {
    show(floor_and_shelf);
    settings.scale = 0.5F;
    EXPECT_EQ(share_of(shown(ViewKind::motion, 2), vec3(0.5F)), 1);
    Frame frame = frame_at(0);
    frame.viewpoint.world_from_camera[12] -= 2.0 * 8 / 24;
    renderer().render(frame, settings);
    EXPECT_EQ(share_of(renderer().display().pixels, {0.75F, 0.5F, 0.5F}), 1);
}

TEST_F(DebugViews, EachInstanceHasOneColourAndTheWorldLacksWhatOptsOut) {
    const auto opting = scene_from(floor_and_shelf);
    std::ranges::find(opting->nodes, 3, [](const Node& node) { return node.translation[1]; })->indirect = false;
    show(opting);
    const std::vector<Color> instances = shown(ViewKind::instances);
    EXPECT_EQ(std::set(instances.begin(), instances.end()).size(), 2U);
    EXPECT_TRUE(
        std::ranges::all_of(shown(ViewKind::world), [](Color pixel) { return pixel[0] == pixel[1] && pixel[0] > 0; }));
}

TEST_F(DebugViews, ARayCostsANodeAndTheTrianglesUnderIt) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [1, 1], material = "grey" }]
        cameras = [{ position = [0, 4, 0], rotation = [-90, 0, 0], height = 2 }]
        lights = [{ type = "point", candela = 8, position = [0, 6, 0] }])");
    const std::vector<Color> costs = shown(ViewKind::cost);
    const vec3 one_step = vec3(0.2F, 0.2F, 0.8F) / 32.0F;
    EXPECT_EQ(share_of(costs, one_step), 0.75);
    EXPECT_EQ(share_of(costs, 3.0F * one_step), 0.25);
}

TEST_F(DebugViews, TheChainEndsInTheSkyByTheFormFactorAndInProbesIndoors) {
    // Close to an endless wall, half of the floor's rays meet it.
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [2000, 2000], material = "grey" },
                  { type = "plane", size = [2000, 2000], position = [2, 0, 0], rotation = [0, 0, 90], material = "grey" }]
        cameras = [{ position = [0, 4, 0], rotation = [-90, 0, 0], height = 2 }]
        lights = [{ type = "point", candela = 8, position = [0, 6, 0] }])");
    const vec3 sky(0.2F, 0.4F, 1);
    const vec3 screen(1, 0.8F, 0.2F);
    const vec3 probe(0.2F, 0.8F, 0.4F);
    EXPECT_NEAR(share_of(shown(ViewKind::chain), sky), 0.5, 0.04);

    show(room + ceiling_lamp);
    const std::vector<Color> links = shown(ViewKind::chain, 20);
    EXPECT_EQ(share_of(links, sky), 0);
    EXPECT_GT(share_of(links, screen), 0.05);
    settings.screen_light = false;
    EXPECT_GT(share_of(shown(ViewKind::chain, 4), probe), 0.9);
}

TEST_F(DebugViews, HistoryIsOneFrameAfterACutAndGrowsWhereThereIsNoise) {
    show(room + ceiling_lamp);
    const vec3 one_frame = vec3(0.2F, 0.2F, 0.8F) / 2.0F;
    EXPECT_EQ(share_of(shown(ViewKind::history), one_frame), 1);
    EXPECT_GT(share_of(shown(ViewKind::history, 4), 2.0F * one_frame), 0.6);
}

TEST_F(DebugViews, FlatLightIsShadedAtALowerRate) {
    show(floor_and_shelf);
    const vec3 full = vec3(1, 0.4F, 0.3F) * 0.96F;  // Times the relief of a floor that is seen from above
    const vec3 shared = vec3(0.3F, 0.9F, 0.4F) * 0.96F;
    settings.variable_rate = false;
    EXPECT_EQ(share_of(shown(ViewKind::shading_rate, 4), full), 1);
    settings.variable_rate = true;
    settings.rate_least_pixels = 0;
    settings.target_milliseconds = 100000;
    settings.rate_tolerance = 255;
    EXPECT_GT(share_of(shown(ViewKind::shading_rate, 4), shared), 0.6);
}

TEST_F(DebugViews, ProbesInAnEvenlyLitRoomAreWhiteBalls) {
    size = {96, 96};
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "box", size = [4, 4, 4], material = "white" }]
        cameras = [{ position = [0, 0, 1.9] }]
        lights = [{ type = "point", candela = 8, position = [0, 0, 0] }])");
    const auto is_ball = [](Color pixel) { return pixel[0] == pixel[1] && pixel[1] == pixel[2] && pixel[0] > 180; };
    EXPECT_GT(std::ranges::count_if(shown(ViewKind::probes, 2), is_ball), 50);
    settings.gi_method = GiMethod::occlusion;
    EXPECT_EQ(share_of(shown(ViewKind::probes), vec3(0)), 1);
}

}  // namespace
}  // namespace dapple
