#include "scene/pose.h"

#include "expectations.h"
#include "scene/transform.h"
#include "scene/validate.h"

namespace dapple {
namespace {

constexpr double pi = std::numbers::pi;

Quaternion about_z(double angle) {
    return {0, 0, std::sin(angle / 2), std::cos(angle / 2)};
}

Scene one_triangle() {
    return {.nodes = {{.mesh = 0}},
            .meshes = {{.name = "Sail",
                        .primitives = {{.positions = {{0, 0, 0}, {4, 0, 0}, {0, 1, 2}}, .indices = {0, 1, 2}}}}},
            .materials = {{}}};
}

Scene animated(AnimatedProperty property, Interpolation interpolation, const std::vector<double>& values) {
    Scene scene = one_triangle();
    scene.animations = {{.channels = {{0, property, interpolation, {1, 3}, values}}, .playing = true}};
    return scene;
}

dvec4 where_x_goes(const Scene& scene, double time) {
    return pose_at(scene, time).world_from_node.back() * dvec4(1, 0, 0, 1);
}

TEST(Pose, AChildIsScaledTurnedAndMovedAndThenPlacedByItsParent) {
    const Scene scene{
        .nodes = {{.translation = {10000, 0, 0}, .rotation = about_z(pi / 2)},
                  {.parent = 0, .translation = {0, 0, 1e-6}, .rotation = about_z(pi / 2), .scale = {2, 1, 1}}}};
    EXPECT_TRUE(is_near(where_x_goes(scene, 0), {9998, 0, 1e-6}, 1e-10));
}

TEST(Pose, KeysHoldOutsideTheirTimesAndAStepHoldsBetweenThem) {
    const std::vector<double> keys{0, 2, 0, 0, 6, 0};
    const Scene linear = animated(AnimatedProperty::translation, Interpolation::linear, keys);
    const Scene step = animated(AnimatedProperty::translation, Interpolation::step, keys);
    EXPECT_EQ(where_x_goes(linear, 0).y, 2);
    EXPECT_EQ(where_x_goes(linear, 1.5).y, 3);
    EXPECT_EQ(where_x_goes(linear, 9).y, 6);
    EXPECT_EQ(where_x_goes(step, 2.99).y, 2);
    EXPECT_EQ(where_x_goes(step, 3).y, 6);
    EXPECT_EQ(duration(step), 3);
}

TEST(Pose, ACubicSplineReproducesTheCubeOfTime) {
    const Scene scene = animated(AnimatedProperty::translation, Interpolation::cubic,
                                 {0, 99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0});
    for (const double time : {1.0, 1.25, 2.0, 2.9, 3.0}) {
        EXPECT_NEAR(where_x_goes(scene, time).y, time * time * time, 1e-12);
    }
}

TEST(Pose, ARotationTakesTheShorterWayAtConstantSpeed) {
    const Quaternion end = about_z(2 - (2 * pi));
    const Scene scene = animated(AnimatedProperty::rotation, Interpolation::linear, {0, 0, 0, 1, 0, 0, end[2], end[3]});
    EXPECT_TRUE(is_near(where_x_goes(scene, 1.5), {std::cos(0.5), std::sin(0.5), 0}, 1e-12));
}

TEST(Pose, OnlyPlayingAnimationsMoveANodeAndItsDescendants) {
    Scene scene = animated(AnimatedProperty::scale, Interpolation::linear, {2, 2, 2, 3, 3, 3});
    scene.nodes.insert(scene.nodes.end(), {{}, {.parent = 0}});
    EXPECT_EQ(moving_nodes(scene), (std::vector{true, false, true}));
    scene.animations[0].playing = false;
    EXPECT_EQ(moving_nodes(scene), (std::vector{false, false, false}));
    EXPECT_EQ(where_x_goes(scene, 2).x, 1);
    EXPECT_EQ(duration(scene), 0);
}

TEST(Pose, BoundsFollowMorphsAndInstances) {
    Scene scene = animated(AnimatedProperty::morph_weights, Interpolation::linear, {0, 1});
    scene.meshes[0].primitives[0].targets = {{.positions = {{0, 0, 0}, {2, 0, 0}, {0, 0, 0}}}};
    scene.nodes[0].morph_weights = {0};
    scene.nodes[0].instances = {identity_matrix, to_array(compose({0, 10, 0}, about_z(0), {1, 1, 1}))};
    validate(scene);
    EXPECT_TRUE(is_near(posed_bounds(scene, pose_at(scene, 2)).upper, {5, 11, 2}));
}

TEST(Pose, AMirroredMatrixIsDecomposedIntoTheSameTransform) {
    const Matrix4 matrix = to_array(compose({1, 2, 3}, {0.1, 0.7, -0.3, 0.5}, {2, -3, 4}));
    Node node{.matrix = matrix};
    decompose(node);
    EXPECT_FALSE(node.matrix);
    EXPECT_TRUE(
        is_near(to_array(compose(node.translation, node.rotation, node.scale)), {matrix.begin(), matrix.end()}));
}

TEST(Viewpoint, ACameraIgnoresTheScaleOfItsNode) {
    const Scene scene{.nodes = {{.translation = {1, 2, 3}, .scale = {-0.001, 5, 7}, .camera = 0}}, .cameras = {{}}};
    EXPECT_TRUE(is_near(viewpoint_of(scene, 0, 0).world_from_camera, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}));
}

TEST(Viewpoint, LookingAtAPointKeepsYUpAndWorksStraightDown) {
    EXPECT_TRUE(is_near(look_at({7, 0, 0}, {0, 0, 0}, 1).world_from_camera, {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 7}));
    EXPECT_TRUE(is_near(look_at({0, 7, 0}, {0, 0, 0}, 1).world_from_camera, {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0}));
    EXPECT_THROW(look_at({1, 1, 1}, {1, 1, 1}, 1), Error);
}

TEST(Viewpoint, FramingFillsThePictureFromAboveRightAtAnyScaleAndShape) {
    for (const auto& [scale, picture] : {std::pair(1e-3, Size{100, 300}), std::pair(1e3, Size{300, 100})}) {
        Scene scene = one_triangle();
        scene.nodes[0].scale = {scale, scale, scale};
        scene.nodes[0].translation = {10000, 0, 0};
        const WorldBounds bounds = posed_bounds(scene, pose_at(scene, 0));
        const Viewpoint view = framing_viewpoint(scene, 0, picture);
        double reach = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const dvec4 seen = inverse(to_glm(view.world_from_camera)) * dvec4(bounds.corner(corner), 1);
            const double half_height = -seen.z * std::tan(view.camera.vertical_fov / 2);
            ASSERT_GT(half_height, 0);
            reach = std::max({reach, std::abs(seen.y) / half_height,
                              std::abs(seen.x) / half_height * picture.height / picture.width});
        }
        EXPECT_TRUE(reach > 0.85 && reach < 1) << reach;
        const dvec3 offset = dvec3(to_glm(view.world_from_camera)[3]) - bounds.center();
        EXPECT_TRUE(offset.x > 0 && offset.y > 0 && offset.z > offset.x + offset.y);
    }
}

TEST(Validate, EachFaultIsNamedWithItsObject) {
    using Fault = std::pair<std::string_view, void (*)(Scene&)>;
    const auto faults = std::to_array<Fault>({
        {R"(mesh "Sail": primitive 0: index 3)", [](Scene& scene) { scene.meshes[0].primitives[0].indices[0] = 3; }},
        {"1 normals for 3 positions", [](Scene& scene) { scene.meshes[0].primitives[0].normals.resize(1); }},
        {"material index 0 is out of range", [](Scene& scene) { scene.materials.clear(); }},
        {"material 0: roughness must be from 0 to 1", [](Scene& scene) { scene.materials[0].roughness = NAN; }},
        {"image index 0 is out of range", [](Scene& scene) { scene.materials[0].textures[3].image = 0; }},
        {"level 0 has 1 bytes, not 16", [](Scene& scene) { scene.images = {{.size = {2, 2}, .levels = {{0}}}}; }},
        {"node 0: its parent is not an earlier node", [](Scene& scene) { scene.nodes[0].parent = 0; }},
        {"camera 0: its field of view", [](Scene& scene) { scene.cameras = {{.vertical_fov = 40}}; }},
        {"light 0: its intensity", [](Scene& scene) { scene.lights = {{.intensity = -1}}; }},
        {"2 keys need 6 numbers",
         [](Scene& scene) { scene = animated(AnimatedProperty::scale, Interpolation::step, {1}); }},
        {"uses joint index 0, but its skin has 0",
         [](Scene& scene) {
             scene.meshes[0].primitives[0].influences = {std::vector<JointInfluence>(3)};
             scene.nodes[0].skin = 0;
             scene.skins.resize(1);
         }},
    });
    validate(one_triangle());
    for (const auto& [words, spoil] : faults) {
        Scene scene = one_triangle();
        spoil(scene);
        EXPECT_TRUE(refuses(words, [&] { validate(scene); })) << words;
    }
}

}  // namespace
}  // namespace dapple
