#include "render/gbuffer/gbuffer.h"

#include "test_scenes.h"

namespace dapple {
namespace {

/// A square at a depth of 2 m that fills a 16 x 16 picture, in which a pixel is 1/8 m wide.
std::shared_ptr<Scene> square(const std::string& camera_keys = "") {
    return scene_from(R"(
        environment = { type = "constant", radiance = 1 }
        shapes = [{ name = "square", type = "plane", size = [9, 9], rotation = [90, 0, 0], position = [0, 0, -2], material = "grey" }]
        [[cameras]]
        fov = 53.130102
        interpolation = "linear"
        )" + camera_keys);
}

Index square_node(const Scene& scene) {
    return static_cast<Index>(std::ranges::find(scene.nodes, "square", &Node::name) - scene.nodes.begin());
}

void animate(Scene& scene, Index node, AnimatedProperty property, std::vector<double> values) {
    scene.animations.push_back(
        {.channels = {{node, property, Interpolation::linear, {0, 1}, std::move(values)}}, .playing = true});
}

class MotionVectors : public DeviceTest {
protected:
    static constexpr std::size_t middle = 8 * 16 + 8;

    /// At time 1, after time 0.
    GBuffer gbuffer_of(const Scene& scene) {
        const Settings settings;
        DeviceScene world(graph, scene, pose_at(scene, 0), dvec3(0), settings);
        world.update(graph, pose_at(scene, 1), settings);
        const auto view_at = [&](double time) {
            return view_of({{16, 16}, viewpoint_of(scene, camera_nodes(scene)[0], time)}, {16, 16}, dvec3(0));
        };
        History<Guide> guides;
        GBuffer gbuffer = render_gbuffer({graph,
                                          world,
                                          *world.tracer,
                                          settings,
                                          {.size = {16, 16}, .largest = {16, 16}},
                                          view_at(1),
                                          view_at(0),
                                          {}},
                                         guides, false);
        graph.wait();
        return gbuffer;
    }

    void expect_motion(const Scene& scene, vec2 offset, float depth) {
        const GBuffer gbuffer = gbuffer_of(scene);
        const Motion motion = graph.download(gbuffer.motions)[middle];
        EXPECT_NEAR(motion.offset.x, offset.x, 1e-3F);
        EXPECT_NEAR(motion.offset.y, offset.y, 1e-3F);
        EXPECT_NEAR(motion.previous_inverse_depth, 0.5F, 1e-5F);
        EXPECT_NEAR(graph.download(gbuffer.guides)[middle].inverse_depth, 1 / depth, 1e-5F);
    }
};

TEST_F(MotionVectors, FollowTheCamera) {
    expect_motion(*square("keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [0.25, 0.5, 0] }]"),
                  {2, -4}, 2);
}

TEST_F(MotionVectors, FollowAMovingNode) {
    const auto scene = square();
    animate(*scene, square_node(*scene), AnimatedProperty::translation, {0, 0, -2, 0.25, 0, -2});
    expect_motion(*scene, {-2, 0}, 2);
}

TEST_F(MotionVectors, CarryTheImageInAChromeBallAlongWithTheBall) {
    const auto scene = scene_from(R"(
        environment = { type = "constant", radiance = 1 }
        cameras = [{ fov = 53.130102 }]
        [[shapes]]
        type = "sphere"
        radius = 1
        material = { metallic = 1, roughness = 0 }
        keys = [{ time = 0, position = [-0.25, 0, -3] }, { time = 1, position = [0, 0, -3] }])");
    EXPECT_NEAR(graph.download(gbuffer_of(*scene).motions)[middle].offset.x, -2, 0.05F);
}

TEST_F(MotionVectors, FollowAMorphAndRaysMeetTheMorphedSurface) {
    const auto scene = square();
    Node& node = scene->nodes[square_node(*scene)];
    Primitive& primitive = scene->meshes[node.mesh].primitives[0];
    primitive.targets = {{.positions = std::vector<Float3>(primitive.positions.size(), {1, 2, 0})}};
    node.morph_weights = {0};
    animate(*scene, square_node(*scene), AnimatedProperty::morph_weights, {0, 0.5});
    // The point now half a pixel off centre at a depth of 1 m was 0.5 m further left, at a depth of 2 m.
    expect_motion(*scene, {-4.25F, -0.25F}, 1);
}

TEST_F(MotionVectors, FollowTheWeightedJointsOfASkin) {
    const auto scene = square();
    Node joint = scene->nodes[square_node(*scene)];
    Primitive& primitive = scene->meshes[joint.mesh].primitives[0];
    primitive.influences = {std::vector<JointInfluence>(primitive.positions.size(), {{0, 1}, {0.75F, 0.25F}})};
    scene->nodes[square_node(*scene)].skin = 0;
    joint.mesh = none;
    const auto first = static_cast<Index>(scene->nodes.size());
    scene->nodes.insert(scene->nodes.end(), 2, joint);
    scene->skins = {{{first, first + 1}, {identity_matrix, identity_matrix}}};
    animate(*scene, first + 1, AnimatedProperty::translation, {0, 0, -2, 0, 1, -2});
    expect_motion(*scene, {0, 2}, 2);
}

}  // namespace
}  // namespace dapple
