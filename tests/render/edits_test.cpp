#include <numbers>

#include "expectations.h"
#include "test_scenes.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// Seen from above: a floor, and a lamp 2 m over its middle.
const std::string lit_floor = R"(
    environment = { type = "constant", radiance = 0 }
    shapes = [{ name = "floor", type = "plane", size = [20, 20], material = "grey" },
              { name = "block", type = "box", size = [1, 1, 1], position = [5, 0.5, 0], material = "red" }]
    cameras = [{ position = [0, 5, 0], rotation = [-90, 0, 0], height = 0.2 }]
    lights = [{ name = "lamp", type = "point", candela = 8, position = [0, 2, 0] }]
)";

class Edits : public RenderTest {
protected:
    Edits() { size = {16, 16}; }

    template <typename Item>
    static Index named(const std::vector<Item>& items, std::string_view name) {
        return static_cast<Index>(std::ranges::find(items, name, &Item::name) - items.begin());
    }

    float direct_light() {
        settings.view = ViewKind::direct;
        return mean_of(play(0, 19)).g;
    }
};

TEST_F(Edits, TheFloorFollowsItsLampAndItsMaterial) {
    show(lit_floor);
    EXPECT_NEAR(direct_light(), 0.5F * 8 / (pi * 4), 0.003F);

    Light lamp = scene->lights[0];
    lamp.intensity = 4;
    renderer().set_light(0, lamp);
    EXPECT_NEAR(direct_light(), 0.5F * 4 / (pi * 4), 0.003F);

    renderer().set_transform(named(scene->nodes, "lamp"), NodeTransform{.translation = {0, 4, 0}});
    EXPECT_NEAR(direct_light(), 0.5F * 4 / (pi * 16), 0.001F);

    const Index grey = named(scene->materials, "grey");
    Material material = scene->materials[grey];
    material.base_color = {1, 1, 1, 1};
    renderer().set_material(grey, material);
    EXPECT_NEAR(direct_light(), 4 / (pi * 16), 0.001F);
}

TEST_F(Edits, AnObjectLeavesTheMergedGeometryAndTakesItsShadowAlong) {
    for (const TracerKind tracer : renderer().device().tracers) {
        settings.tracer = tracer;
        show(lit_floor);
        const Index block = named(scene->nodes, "block");
        const auto shadowing = [&] {
            const WorldRay up{.origin = {0, 0.1, 0}, .direction = {0, 1, 0}};
            return renderer().cast({&up, 1}).front().value_or(SurfaceHit());
        };
        EXPECT_EQ(shadowing().node, none);
        renderer().set_transform(block, NodeTransform{.translation = {0, 1, 0}});
        settings.mode = Mode::reference;
        settings.reference_samples = 1;
        play(0, 0);
        EXPECT_EQ(shadowing().node, block);
        EXPECT_NEAR(shadowing().distance, 0.4, 1e-5);
        const WorldStatistics world = renderer().statistics().world;
        EXPECT_EQ(world.merged_triangles, 2U);
        EXPECT_EQ(world.moving_objects, 1U);

        renderer().set_transform(block, NodeTransform{.translation = {0, 1.5, 0}});
        play(0, 0);
        EXPECT_NEAR(shadowing().distance, 0.9, 1e-5);
    }
}

TEST_F(Edits, ACopyMovesWithoutANewWorldAndHasMotionVectors) {
    auto copied = scene_from(lit_floor);
    const Index floor = named(copied->nodes, "floor");
    copied->nodes.push_back({.translation = {0, -5, 0}, .mesh = copied->nodes[floor].mesh});
    copied->nodes.push_back({.translation = {0, -6, 0}, .mesh = copied->nodes[floor].mesh});
    settings.tracer = TracerKind::compute;
    show(copied);
    settings.view = ViewKind::motion;
    settle(2);
    renderer().set_transform(floor, NodeTransform{.translation = {0.1, 0, 0}});  // 8 pixels to the right
    play(0, 0);
    EXPECT_NEAR(renderer().display().pixels[0][0], 0.75 * 255, 1.5);
    EXPECT_EQ(renderer().statistics().world.fixed_objects, 3U);
    play(0, 0);
    EXPECT_NEAR(renderer().display().pixels[0][0], 0.5 * 255, 1.5);
}

TEST_F(Edits, EvenTheFirstMoveOfAParentHasMotionVectors) {
    auto nested = scene_from(lit_floor);
    const Index floor = named(nested->nodes, "floor");
    nested->nodes.push_back({.parent = floor, .translation = {0, 0.5, 0}, .mesh = nested->nodes[floor].mesh});
    show(nested);
    settings.view = ViewKind::motion;
    settle(2);
    renderer().set_transform(floor, NodeTransform{.translation = {0.1, 0, 0}});  // 8 pixels to the right
    play(0, 0);
    EXPECT_NEAR(renderer().display().pixels[0][0], 0.75 * 255, 1.5);
    play(0, 0);
    EXPECT_NEAR(renderer().display().pixels[0][0], 0.5 * 255, 1.5);
}

TEST_F(Edits, EditedLightMatchesThePathTracerInTheSimplifiedWorldToo) {
    size = {32, 32};
    for (const float simplify : {0.0F, 0.01F}) {
        settings.world_simplify = simplify;
        show(room + ceiling_lamp);
        settle(4);
        Light lamp = scene->lights[0];
        lamp.color = {0.3F, 0.6F, 1};
        renderer().set_light(0, lamp);
        play(0, 0);
        const Index white = named(scene->materials, "white");
        Material walls = scene->materials[white];
        walls.base_color = {0.7F, 0.4F, 0.4F, 1};
        renderer().set_material(white, walls);
        play(0, 0);
        const auto block = static_cast<Index>(
            std::ranges::find(scene->nodes, -0.9, [](const Node& node) { return node.translation[0]; }) -
            scene->nodes.begin());
        renderer().set_transform(block, NodeTransform{.translation = {0.8, 0.01, -1}});
        const RadianceImage edited = play(0, 80);
        show(scene);
        EXPECT_LT(block_error(edited, reference(128)), 0.05F) << simplify;
    }
}

TEST_F(Edits, HistorySurvivesAnEdit) {
    size = {32, 32};
    show(room + ceiling_lamp);
    const RadianceImage settled = settle(40);
    const auto difference = [&](const RadianceImage& image) {
        float sum = 0;
        for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
            sum += std::abs(image.pixels[pixel][1] - settled.pixels[pixel][1]);
        }
        return sum;
    };
    for (Index node = 0; node < std::ssize(scene->nodes); ++node) {
        renderer().set_transform(node, renderer().world_from_node(node));
    }
    renderer().set_material(0, scene->materials[0]);
    const float with_history = difference(play(0, 0));
    EXPECT_LT(with_history, difference(settle(1)) / 2);
}

TEST_F(Edits, TheEnvironmentAndItsSunMayChange) {
    show(R"(shapes = [{ type = "plane", size = [20, 20], material = "grey" }]
            cameras = [{ position = [0, 5, 0], rotation = [-90, 0, 0], height = 0.2 }])");
    ASSERT_EQ(renderer().environment().type, EnvironmentType::sky);
    const float default_intensity = renderer().environment().intensity;
    renderer().set_sun({0, 1, 0});
    const float noon = mean_of(reference(16)).g;
    renderer().set_environment_intensity(3 * default_intensity);
    EXPECT_NEAR(mean_of(reference(16)).g / noon, 3, 0.01F);
    renderer().set_sun({std::sqrt(0.75), 0.5, 0});
    const vec3 edited = mean_of(reference(16));
    EXPECT_NEAR(edited.g / noon, 1.4F, 0.15F);  // The cosine, and a little more air
    show(scene);
    EXPECT_EQ(mean_of(reference(16)), edited);

    renderer().set_environment({.radiance = {2, 2, 2}});
    EXPECT_TRUE(is_near(mean_of(reference(16)), vec3(1), 0.01F));
}

TEST_F(Edits, ShadowsFollowTheColourOfGlassAndAWallThatBecomesIt) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [20, 20], material = "black" },
                  { type = "plane", size = [0.3, 0.3], position = [0, 0.001, 0], material = "grey" },
                  { type = "plane", size = [20, 20], position = [0, 1.5, 0], material = "red" }]
        cameras = [{ position = [0, 1, 0], rotation = [-90, 0, 0], height = 0.2 }]
        lights = [{ type = "point", candela = 8, position = [0, 2, 0] }])");
    EXPECT_EQ(mean_of(reference(1)), vec3(0));
    Material glass{
        .name = "red", .metallic = 0, .roughness = 0, .double_sided = true, .specular = 0, .transmission = 1};
    for (const float share : {0.8F, 0.3F}) {
        glass.base_color = {share, share, share, 1};
        renderer().set_material(named(scene->materials, "red"), glass);
        EXPECT_NEAR(mean_of(reference(1)).g, share * 0.5F * 8 / (pi * 4), 0.003F);
    }
}

TEST_F(Edits, BadValuesAreRefusedWithEverythingIntact) {
    show(lit_floor);
    const RadianceImage before = reference(1);
    const double not_a_number = std::numeric_limits<double>::quiet_NaN();
    Renderer& target = renderer();
    EXPECT_TRUE(refuses("no node 99", [&] { target.set_transform(99, NodeTransform{}); }));
    EXPECT_TRUE(
        refuses("translation", [&] { target.set_transform(0, NodeTransform{.translation = {0, not_a_number, 0}}); }));
    EXPECT_TRUE(refuses("rotation", [&] { target.set_transform(0, NodeTransform{.rotation = {0, 0, 0, 0}}); }));
    EXPECT_TRUE(refuses("last row", [&] { target.set_transform(0, Matrix4{}); }));
    EXPECT_TRUE(refuses("no material -1", [&] { target.set_material(none, {}); }));
    EXPECT_TRUE(refuses("\"grey\": roughness",
                        [&] { target.set_material(named(scene->materials, "grey"), {.roughness = 2}); }));
    EXPECT_TRUE(refuses("intensity", [&] { target.set_light(0, {.intensity = -1}); }));
    EXPECT_TRUE(refuses("lacks its pixels", [&] { target.set_environment({.type = EnvironmentType::map}); }));
    EXPECT_TRUE(refuses("sun", [&] { target.set_sun({0, 0, 0}); }));
    EXPECT_EQ(reference(1).pixels, before.pixels);

    target.set_scene(std::shared_ptr<const Scene>(scene), settings);
    EXPECT_TRUE(refuses("const", [&] { target.set_light(0, {}); }));
}

TEST_F(Edits, PickingFindsTheNodeMaterialAndPointUnderAPlace) {
    show(lit_floor);
    size = {20, 10};
    Frame frame{size, look_at({5, 0.5, 4}, {5, 0.5, 0}, std::numbers::pi / 2)};
    frame.viewpoint.camera.near = 0.5;
    settings.mode = Mode::reference;
    settings.reference_samples = 1;
    renderer().render(frame, settings);

    const SurfaceHit middle = renderer().pick({0.5F, 0.5F}).value_or(SurfaceHit());
    EXPECT_EQ(middle.node, named(scene->nodes, "block"));
    EXPECT_EQ(middle.material, named(scene->materials, "red"));
    EXPECT_NEAR(middle.distance, 3.5, 1e-5);

    // Along (-1, -0.5, -1), half a metre down to the floor.
    const SurfaceHit low = renderer().pick({0.25F, 0.75F}).value_or(SurfaceHit());
    EXPECT_EQ(low.node, named(scene->nodes, "floor"));
    EXPECT_LT(glm::distance(to_glm(low.point), dvec3(4, 0, 3)), 1e-5);
    EXPECT_NEAR(low.distance, 1.5, 1e-5);

    EXPECT_FALSE(renderer().pick({0.5F, 0.1F}));
    EXPECT_FALSE(renderer().pick({0.5F, 1.5F}));
    const WorldRay aimless{.direction = {0, 0, 0}};
    EXPECT_TRUE(refuses("ray 0", [&] { renderer().cast({&aimless, 1}); }));
}

}  // namespace
}  // namespace dapple
