#include "test_scenes.h"

namespace dapple {
namespace {

/// A renderer of its own, since the shared one already has most pipelines.
class BackgroundPipelines : public testing::Test {
protected:
    BackgroundPipelines() {
        settings.probe_budget = 64;
        settings.view = ViewKind::direct;
        renderer.set_scene(scene, settings);
        renderer.build_pipelines_in_background(true);
    }

    Drawn render() {
        const Drawn drawn =
            renderer.render({{16, 16}, viewpoint_of(*scene, camera_nodes(*scene).front(), 0)}, settings);
        for (const PassTime& task : renderer.statistics().tasks) {
            EXPECT_NE(task.name, "build pipelines");
        }
        return drawn;
    }

    /// The mean light of the first frame after all are built.
    float when_ready() {
        renderer.wait_for_pipelines();
        EXPECT_EQ(renderer.pending_pipelines(), 0U);
        EXPECT_EQ(render(), Drawn::as_asked);
        return mean_of(renderer.radiance()).g;
    }

    WarningsFail warnings_fail;
    std::shared_ptr<Scene> scene = scene_from(room + ceiling_lamp);
    Settings settings;
    Renderer renderer{test_device_options()};
};

TEST_F(BackgroundPipelines, FramesGoOnAsBeforeUntilASettingOrAnEditIsReady) {
    EXPECT_EQ(render(), Drawn::nothing);
    const float direct = when_ready();

    settings.view = ViewKind::lit;
    EXPECT_EQ(render(), Drawn::as_before);
    EXPECT_NEAR(mean_of(renderer.radiance()).g, direct, 0.05F * direct);
    const float lit = when_ready();
    EXPECT_GT(lit, 2 * direct);

    // Without any lamp that is a point, the shaders are others.
    renderer.set_light(0, {.type = LightType::directional});
    EXPECT_EQ(render(), Drawn::as_before);
    EXPECT_NEAR(mean_of(renderer.radiance()).g, lit, 0.2F * lit);
    settings.view = ViewKind::direct;
    renderer.wait_for_pipelines();
    render();
    EXPECT_EQ(when_ready(), 0);

    EXPECT_TRUE(renderer.pick({0.5F, 0.5F}));
    renderer.count_rays(true);
    EXPECT_EQ(render(), Drawn::as_asked);
}

TEST_F(BackgroundPipelines, TheyMayBeAskedForLateAndTheScaleDoesNotWaitForThem) {
    renderer.build_pipelines_in_background(false);
    renderer.render({{16, 16}, viewpoint_of(*scene, camera_nodes(*scene).front(), 0)}, settings);
    renderer.build_pipelines_in_background(true);
    settings.scale = 0.5F;
    EXPECT_EQ(render(), Drawn::as_before);
    EXPECT_EQ(renderer.statistics().rendered, (Size{8, 8}));
}

TEST_F(BackgroundPipelines, AnotherTracerASimplerWorldAndAFirstMoveWaitTheirTurn) {
    render();
    const float direct = when_ready();
    settings.tracer = TracerKind::compute;
    settings.world_range = 10;
    const auto block =
        static_cast<Index>(std::ranges::find(scene->nodes, -0.9, [](const Node& node) { return node.translation[0]; }) -
                           scene->nodes.begin());
    renderer.set_transform(block, NodeTransform{.translation = {0.15, 0.6, 0.5}});

    // The capture of the distant scene needs pipelines first, and then the frame.
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(render(), Drawn::as_before);
        EXPECT_NEAR(mean_of(renderer.radiance()).g, direct, 0.05F * direct);
        EXPECT_NE(renderer.pick({0.5F, 0.5F}).value_or(SurfaceHit()).node, block);
        renderer.wait_for_pipelines();
    }
    when_ready();
    EXPECT_EQ(renderer.pick({0.5F, 0.5F}).value_or(SurfaceHit()).node, block);
}

}  // namespace
}  // namespace dapple
