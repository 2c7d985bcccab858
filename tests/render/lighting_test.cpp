#include <numbers>

#include "test_scenes.h"

namespace dapple {
namespace {

using Lighting = RenderTest;

TEST_F(Lighting, BounceLightMatchesThePathTracerUnderEveryPreset) {
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(128);
    for (const std::string_view name : preset_names()) {
        settings = preset(name);
        settings.probe_budget = 512;
        EXPECT_LT(block_error(settle(24), truth), 0.05F) << name;
    }
}

TEST_F(Lighting, EveryLinkOfTheChainGivesTheSameLight) {
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(128);
    const Settings usual = settings;
    for (const auto& [key, value] : {std::pair("gi.screen.steps", "12"),
                                     {"gi.screen.light", "false"},
                                     {"gi.ray_length", "2"},
                                     {"gi.resolution", "half"},
                                     {"gi.rays", "3"}}) {
        settings = usual;
        settings.set(key, value);
        EXPECT_LT(block_error(settle(16), truth), 0.06F) << key;
    }
}

TEST_F(Lighting, TheFirstFrameAlreadyHasAllItsBounces) {
    show(room + ceiling_lamp);
    const vec3 truth = mean_of(reference(64));
    EXPECT_TRUE(is_near(mean_of(settle(1)), truth, 0.1F));
}

TEST_F(Lighting, NoLightLeaksThroughAWallOfNoThickness) {
    show(room + R"(
        [[shapes]]
        type = "plane"
        size = [5, 5]
        rotation = [0, 0, 90]
        position = [1.23, 1, 0]
        material = "white"
        [[lights]]
        type = "point"
        candela = 1000
        position = [1.5, 1.5, 0])");
    EXPECT_EQ(mean_of(settle(16)), vec3(0));
}

TEST_F(Lighting, NoLightLeaksThroughAnOpaqueWallThatIsMarkedAsBlended) {
    const auto sealed = scene_from(room +
                                   "[[lights]]\ntype = 'point'\ncandela = 1000\nposition = [2.5, 1.5, 0]\n"
                                   "[[shapes]]\ntype = 'box'\nsize = [6, 6, 6]\nmaterial = 'grey'");
    for (Material& material : sealed->materials) {
        material.alpha_mode = AlphaMode::blend;
    }
    show(sealed);
    EXPECT_EQ(mean_of(settle(8)), vec3(0));
}

TEST_F(Lighting, AnOrthographicViewIsLitAlikeFromAnyDistance) {
    const auto open_box = [](int distance) {
        return fmt::format(R"(
            environment = {{ type = "constant", radiance = 0 }}
            shapes = [{{ type = "box", size = [2, 2, 2], material = "white" }}]
            lights = [{{ type = "point", candela = 1, position = [0.5, 0.5, 0] }}]
            cameras = [{{ position = [0, 0, {}], near = {}, height = 1.9 }}])",
                           distance, distance - 0.9);
    };
    show(open_box(1));
    const RadianceImage truth = reference(64);
    show(open_box(1000));
    EXPECT_LT(block_error(settle(16), truth), 0.05F);
}

TEST_F(Lighting, ThePartsOfTheLightAddUpToTheWhole) {
    show(room + ceiling_lamp);
    const vec3 whole = mean_of(settle(4));
    settings.view = ViewKind::direct;
    const vec3 direct = mean_of(settle(4));
    settings.view = ViewKind::bounce;
    const vec3 bounce = mean_of(settle(4));
    EXPECT_TRUE(is_near(direct + bounce, whole, 0.002F));
    EXPECT_GT(bounce.r, direct.r);  // As it must be in a closed room of albedo 0.8
}

TEST_F(Lighting, AWallHidesHalfTheSkyFromTheFloorAtItsFootAndNoneBeyondTheRadius) {
    show(R"(
        environment = { type = "constant", radiance = 2 }
        shapes = [{ type = "plane", size = [100, 100], material = "grey" },
                  { type = "plane", size = [100, 100], rotation = [0, 0, 90], material = "black" }]
        cameras = [{ position = [0.011, 1, 0], rotation = [-90, 0, 0], height = 0.02 }])");
    settings.view = ViewKind::occlusion;
    settings.occlusion_radius = 20;
    EXPECT_TRUE(is_near(mean_of(settle(4)), vec3(0.5F), 0.02F));
    settings.occlusion_intensity = 0.5F;
    EXPECT_TRUE(is_near(mean_of(settle(4)), vec3(0.75F), 0.02F));
    settings.occlusion_intensity = 1;

    // In place of bounce light it dims the sky once; traced light, which holds it already, ignores it.
    settings.view = ViewKind::lit;
    for (const GiMethod method : {GiMethod::occlusion, GiMethod::traced}) {
        settings.gi_method = method;
        EXPECT_TRUE(is_near(mean_of(settle(4)), vec3(0.5F * 2 * 0.5F), 0.03F));
    }
    settings.view = ViewKind::occlusion;
    settings.occlusion_radius = 0.0005F;
    EXPECT_TRUE(is_near(mean_of(settle(4)), vec3(1), 0.001F));
}

TEST_F(Lighting, ATinyBrightEmitterIsAsCleanAsAPointLight) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [100, 100], material = "grey" }]
        lights = [{ type = "rectangle", nits = 4e6, size = [0.001, 0.001], position = [0, 2, 0], rotation = [-90, 0, 0] }]
        cameras = [{ position = [0, 1, 0], rotation = [-90, 0, 0], height = 0.05 }])");
    for (const Float4& pixel : settle(1).pixels) {
        ASSERT_TRUE(is_near(to_glm(pixel), vec3(0.5F / std::numbers::pi_v<float>), 0.01F));
    }
}

TEST_F(Lighting, SunlightThroughALeafLightsTheGroundBelow) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        lights = [{ type = "sun", lux = 3.14159, direction = [0, -1, 0] }]
        cameras = [{ position = [0, 0.5, 0], rotation = [-90, 0, 0], height = 1 }]
        [[shapes]]
        type = "plane"
        size = [200, 200]
        material = "grey"
        [[shapes]]
        type = "plane"
        size = [200, 200]
        position = [0, 1, 0]
        material = { base_color = 0.4, specular = 0, diffuse_transmission = 0.5, diffuse_transmission_color = 0.6 })");
    // The leaf passes 0.3 and reflects 0.2, and the light goes back and forth between it and the ground.
    EXPECT_TRUE(is_near(mean_of(settle(8)), vec3(0.3F * 0.5F / (1 - 0.2F * 0.5F)), 0.04F));
}

TEST_F(Lighting, EveryTracerGivesTheSamePicture) {
    show(room + ceiling_lamp);
    const RadianceImage usual = settle(2);
    for (const TracerKind tracer : renderer().device().tracers) {
        settings.tracer = tracer;
        EXPECT_LT(block_error(settle(2), usual), 0.01F) << settings.get("tracer");
    }
}

}  // namespace
}  // namespace dapple
