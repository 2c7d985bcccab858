// The arithmetic behind steering, handles and pacing.
#include <numbers>

#include "expectations.h"
#include "scene/transform.h"
#include "session/navigator.h"
#include "session/nodes.h"
#include "session/pacer.h"

namespace dapple::viewer {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

Navigator facing_the_origin() {
    Navigator navigator;
    navigator.place(look_at({0, 0, 5}, {0, 0, 0}, right_angle));
    navigator.set_pivot_distance(5);
    return navigator;
}

dmat4 parent_from_node(const TransformChange& change) {
    const auto* parts = std::get_if<NodeTransform>(&change.transform);
    return parts != nullptr ? compose(parts->translation, parts->rotation, parts->scale)
                            : to_glm(std::get<Matrix4>(change.transform));
}

TEST(Navigator, ADragOfHalfTheHeightOrbitsAQuarterTurnWithTheSceneFollowingTheHand) {
    Navigator navigator = facing_the_origin();
    navigator.orbit({0.5, 0});
    EXPECT_TRUE(is_near(navigator.position(), {-5, 0, 0}));
    EXPECT_TRUE(is_near(navigator.pivot(), {0, 0, 0}));
}

TEST(Navigator, NeverOrbitsOverThePole) {
    Navigator navigator = facing_the_origin();
    navigator.orbit({0, 10});
    EXPECT_NEAR(navigator.position().y, 5, 0.01);
    EXPECT_GT(navigator.position().z, 0);
}

TEST(Navigator, PanningKeepsThePivotUnderTheMouse) {
    Navigator navigator = facing_the_origin();
    navigator.pan({0.25, -0.1});
    EXPECT_TRUE(is_near(*Projector(navigator.viewpoint(), {200, 100}).project({0, 0, 0}), {125, 40}));
}

TEST(Navigator, ZoomingNeverPassesThePivot) {
    Navigator navigator = facing_the_origin();
    navigator.zoom(1000);
    EXPECT_GT(navigator.position().z, 0);
    EXPECT_TRUE(is_near(navigator.pivot(), {0, 0, 0}));
}

TEST(Navigator, AFramedSphereTouchesTheTopOfThePicture) {
    Navigator navigator = facing_the_origin();
    navigator.frame({1, 2, 3}, 2);
    EXPECT_TRUE(is_near(navigator.position(), {1, 2, 3 + 2 * std::numbers::sqrt2}));
}

TEST(Projector, ARayThroughAPlaceProjectsBackToIt) {
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
        Viewpoint viewpoint = look_at({1, 2, 3}, {-4, 0, 1}, 0.6);
        viewpoint.camera.projection = projection;
        viewpoint.camera.shift = {0.1F, -0.3F};
        const Projector projector(viewpoint, {300, 200});
        const Line ray = projector.ray({40, 170});
        EXPECT_TRUE(is_near(*projector.project(ray.origin + ray.direction * 7.0), {40, 170}));
        EXPECT_FALSE(projector.project(ray.origin - ray.direction));
    }
}

TEST(Handles, ADragAlongAnAxisEndsWhereTheMousesRayPassesIt) {
    const Line axis{{1, 0, 0}, {1, 0, 0}};
    EXPECT_NEAR(*nearest_along(axis, {{0, 2, 4}, normalize(dvec3(3, 0, -4))}), 2, 1e-12);
    EXPECT_FALSE(nearest_along(axis, {{0, 2, 4}, {1, 0, 0}}));
}

TEST(Handles, MoveAndTurnInTheWorldWhateverTheParent) {
    const dmat4 parent = compose({1, 2, 3}, rotation_of({10, 20, 30}), {-2, 2, 2});
    const TransformChange parts{0, NodeTransform{{4, 5, 6}, rotation_of({40, 50, 60}), {1, 2, 3}}};
    for (const TransformChange& start : {parts, TransformChange{0, to_array(parent_from_node(parts))}}) {
        const auto in_world = [&](const TransformChange& change) {
            return transformed(parent * parent_from_node(change), {1, 1, 1});
        };
        const dvec3 point = in_world(start);
        EXPECT_TRUE(is_near(in_world(moved(start, parent, {0, 1, 0})), {point.x, point.y + 1, point.z}));
        EXPECT_TRUE(is_near(in_world(turned(start, parent, {{0, 0, 0}, {0, 1, 0}}, right_angle)),
                            {point.z, point.y, -point.x}));
    }
}

TEST(Pacer, AimsTheGpuPresetsAtSixtyAndThirtyFramesASecond) {
    const Pacer pacer(DeviceType::discrete_gpu);
    const auto target = [&](const char* name, const Settings& settings) {
        return pacer.plan({1920, 1080}, settings, name, true).settings.target_milliseconds;
    };
    EXPECT_FLOAT_EQ(target("performance", {}), 1000 / 60.0F);
    EXPECT_FLOAT_EQ(target("quality", {}), 1000 / 30.0F);
    EXPECT_EQ(target("balanced", {}), 0);
    EXPECT_EQ(target("quality", {.target_milliseconds = 5}), 5);
}

TEST(Pacer, OnTheCpuMotionIsSmallerButNeverBelowAThirdAndRestIsWhole) {
    Pacer pacer(DeviceType::cpu);
    const auto rows_after = [&](const FrameStatistics& frame) {
        for (int count = 0; count < 100; ++count) {
            pacer.observe(frame, true);
            const Plan plan = pacer.plan({960, 540}, {}, "balanced", true);
            EXPECT_GE(plan.size.height * plan.settings.least_scale, 179.99);
            EXPECT_EQ(plan.settings.gi_method, GiMethod::traced);
        }
        return pacer.plan({960, 540}, {}, "balanced", true).size.height;
    };
    EXPECT_EQ(rows_after({.milliseconds = 10}), 540);
    EXPECT_EQ(rows_after({.milliseconds = 1000}), 180);

    const Plan resting = pacer.plan({960, 540}, {}, "balanced", false);
    EXPECT_EQ(resting.size, Size(960, 540));
    EXPECT_FLOAT_EQ(resting.settings.scale, 1 / 3.0F);  // Until frames have shown that there is time for more
    EXPECT_EQ(resting.settings.gi_resolution, Settings().gi_resolution);
}

TEST(Pacer, EveryWindowGetsAValidPlan) {
    for (const Size window : {Size(1, 1), Size(333, 7), Size(7680, 4320)}) {
        for (const float scale : {0.25F, 1.0F}) {
            for (const bool moving : {false, true}) {
                const Plan plan = Pacer(DeviceType::cpu).plan(window, {.scale = scale}, "balanced", moving);
                EXPECT_GT(plan.size.area(), 0);
                EXPECT_NO_THROW(plan.settings.validate());
            }
        }
    }
}

}  // namespace
}  // namespace dapple::viewer
