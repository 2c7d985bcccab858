#include "render/coarse/coarse_scene.h"
#include "test_scenes.h"

namespace dapple {
namespace {

std::size_t triangles_in(const Scene& scene) {
    std::size_t count = 0;
    for (const Node& node : scene.nodes) {
        for (const Primitive& primitive :
             node.mesh == none ? std::span<const Primitive>() : scene.meshes[node.mesh].primitives) {
            count += primitive.indices.size() / 3 * std::max<std::size_t>(node.instances.size(), 1);
        }
    }
    return count;
}

Scene coarser(const Scene& scene, const Coarseness& coarseness) {
    return coarser_scene(scene, pose_at(scene, 0), coarseness);
}

/// A round room with a floor that passes through its wall, under a bright sky.
const std::string dome = R"(
    environment = { type = "constant", radiance = 1000 }
    [[shapes]]
    type = "sphere"
    radius = 3
    material = "white"
    [[shapes]]
    type = "plane"
    size = [8, 8]
    position = [0, -0.4, 0]
    material = "grey"
    [[cameras]]
    position = [0.3, 0.6, 1]
    look_at = [0, 0, -2]
    fov = 80
)";

using SimplifiedWorld = RenderTest;

TEST(CoarseScene, CurvesLoseTrianglesByTheirSizeInTheWorldButThinWallsAndLampsLoseNone) {
    const auto kept_share = [](const std::string& shape) {
        const auto scene = scene_from("[[shapes]]\n" + shape);
        return static_cast<double>(triangles_in(coarser(*scene, {.tolerance = 0.02F}))) /
               static_cast<double>(triangles_in(*scene));
    };
    EXPECT_LT(kept_share("type = 'sphere'"), 0.15);
    EXPECT_EQ(kept_share("type = 'sphere'\nscale = 100"), 1);
    EXPECT_EQ(kept_share("type = 'box'\nsize = [4, 3, 0.001]"), 1);
    EXPECT_EQ(kept_share("type = 'sphere'\nmaterial = { nits = 5 }"), 1);
    EXPECT_EQ(kept_share("type = 'sphere'\nmaterial = { nits = 5 }\nindirect = false"), 1);
    EXPECT_EQ(kept_share("type = 'sphere'\nindirect = false"), 0);
}

TEST(CoarseScene, AnAverageIsOfTheTexelsThatAMeshUsesAndCutoutsKeepTheirs) {
    // The plane covers three texels of four: white, black and sRGB 188, which is
    // 0.503.
    const auto scene = scene_from("[[shapes]]\ntype = 'plane'\nmaterial = 'grey'");
    scene->images = {
        {.size = {4, 1}, .levels = {{255, 255, 255, 255, 0, 0, 0, 0, 188, 188, 188, 255, 255, 0, 0, 255}}}};
    Primitive& plane = scene->meshes[0].primitives[0];
    for (std::size_t vertex = 0; vertex < plane.positions.size(); ++vertex) {
        plane.uvs[0][vertex] = {plane.positions[vertex][0] < 0 ? 0 : 0.75F, 0.5F};
    }
    Material& material = scene->materials[plane.material];
    material.texture(TextureSlot::base_color).image = 0;
    const Scene averaged = coarser(*scene, {.averaged = true});
    EXPECT_TRUE(is_near(vec3(to_glm(averaged.materials[0].base_color)), vec3(0.5F * 1.503F / 3), 0.01F));
    EXPECT_TRUE(averaged.images.empty());

    material.alpha_mode = AlphaMode::mask;
    const Scene cutout = coarser(*scene, {.tolerance = 1, .averaged = true});
    EXPECT_EQ(cutout.images.at(0).levels, scene->images[0].levels);
    EXPECT_EQ(cutout.meshes[0].primitives[0].uvs, plane.uvs);
}

TEST(CoarseScene, CroppingKeepsWhatTouchesTheBoxOrMoves) {
    const auto scene = scene_from(R"(shapes = [
        { type = "box", repeat = { count = 10, step = [2, 0, 0] } },
        { type = "box", size = [20, 1, 1], position = [10, 0, 0] },
        { type = "box", keys = [{ time = 0, position = [50, 0, 0] }, { time = 1, position = [0, 0, 0] }] }])");
    EXPECT_EQ(triangles_in(cropped_scene(*scene, pose_at(*scene, 0), {dvec3(-3), dvec3(3)})), 2U * 12 + 10 + 12);
}

TEST_F(SimplifiedWorld, ASimplifiedSurfaceDoesNotShadowItself) {
    // The inner side of a ring is concave, so there the coarse surface lies above
    // the real one.
    settings.world_simplify = 0.08F;
    show(R"(environment = { type = "constant", radiance = 1 }
        shapes = [{ type = "torus", radius = 1, tube_radius = 0.4, material = "grey" }]
        cameras = [{ position = [0, 2, 1.6], look_at = [0, 0, 0], fov = 50 }])");
    EXPECT_LT(block_error(settle(32), reference(64)), 0.02);
}

TEST_F(SimplifiedWorld, ASimplifiedRoomStaysSealedAndKeepsItsLight) {
    settings.world_simplify = 0.1F;
    settings.world_average_materials = true;
    show(dome);
    ASSERT_LT(triangles_in(coarser(*scene, {.tolerance = 0.1F})), triangles_in(*scene) / 4);
    EXPECT_EQ(mean_of(settle(16)), vec3(0));

    show(dome + ceiling_lamp);
    const RadianceImage truth = reference(128);
    const float error = block_error(settle(32), truth);
    settings.world_simplify = 0;
    // The same light falls on a room whose area has shrunk by at most twice the tolerance over the radius.
    EXPECT_LT(error, block_error(settle(32), truth) + 2 * 0.1 / 3);
}

TEST_F(SimplifiedWorld, AnObjectThatOptsOutCastsNoBounceLightButIsStillSeen) {
    const std::string ground =
        R"(environment = { type = "constant", radiance = 1 }
        cameras = [{ position = [0, 3, 0], rotation = [-90, 0, 0], height = 4 }]
        shapes = [{ type = "plane", size = [20, 20], material = "grey" }]
        [[groups.wall.shapes]]
        type = "box"
        size = [2, 2, 20]
        position = [-1, 1, 0]
        material = "red"
        [[instances]]
        group = "wall"
    )";
    show(ground + "indirect = false");
    const RadianceImage image = settle(16);
    EXPECT_TRUE(is_near(mean_of(image, {0.55F, 0}, {0.75F, 1}), vec3(0.5F), 0.01F));
    EXPECT_TRUE(is_near(mean_of(image, {0, 0}, {0.45F, 1}), {0.7F, 0.1F, 0.1F}, 0.02F));
    EXPECT_LT(mean_of(reference(16), {0.55F, 0}, {0.75F, 1}).g, 0.4);
}

TEST_F(SimplifiedWorld, WhatIsOutOfRangeLightsAndShadesFromItsCaptureAsTheCameraTravels) {
    // A sunlit red cliff and a lamp on one side, and on the other a cliff whose
    // shadow covers the camera's second place.
    settings.world_range = 4;
    show(R"(environment = { type = "constant", radiance = 0.2 }
        lights = [{ type = "sun", lux = 8, direction = [-1, -1, 0] },
                  { type = "rectangle", nits = 5, size = [10, 10], position = [-10, 10, -20], look_at = [-10, 0, 0] }]
        shapes = [{ type = "plane", size = [200, 200], material = "grey" },
                  { type = "box", size = [2, 30, 60], position = [-25, 15, 0], material = "red" },
                  { type = "box", size = [2, 30, 60], position = [30, 15, 0], material = "grey" },
                  { type = "box", anchor = "base", position = [-12, 0, 0], material = "white", repeat = { count = 2, step = [27, 0, 0] } }]
        [[cameras]]
        rotation = [-25, -60, 0]
        fov = 30
        interpolation = "step"
        keys = [{ time = 0, position = [-14.2, 1.6, 1.3] }, { time = 1, position = [12.8, 1.6, 1.3] }])");
    for (const double time : {0, 1}) {
        EXPECT_LT(block_error(settle(32, time), reference(128, time)), 0.05) << time;
    }
}

TEST_F(SimplifiedWorld, ItsSettingsCanChangeBetweenFrames) {
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(128);
    settle(32);
    int frame = 0;
    for (const auto& [key, value] : {std::pair("world.simplify", "0.05"),
                                     {"world.range", "10"},
                                     {"world.average_materials", "true"},
                                     {"world.simplify", "0"},
                                     {"world.average_materials", "false"},
                                     {"world.range", "0"}}) {
        settings.set(key, value);
        frame += 4;
        EXPECT_LT(block_error(play(frame - 3, frame), truth), 0.06) << key << "=" << value;
    }
}

}  // namespace
}  // namespace dapple
