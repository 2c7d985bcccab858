#include "expectations.h"
#include "scene/pose.h"
#include "scene/shapes.h"

namespace dapple {
namespace {

TEST(Turntables, AQuarterTurnGoesFromPlusZToPlusXAndKeepsFacingTheCentre) {
    const Turntable turntable{look_at({5, 2, 3}, {5, 2, 0}, 1), {5, 2, 0}, 8};
    const dmat4 placed = to_glm(viewpoint_of(turntable, 2).world_from_camera);
    EXPECT_TRUE(is_near(placed[3], {8, 2, 0}));
    EXPECT_TRUE(is_near(placed[2], {1, 0, 0}));
    EXPECT_EQ(viewpoint_of(turntable, 8).world_from_camera, viewpoint_of(turntable, 0).world_from_camera);
    EXPECT_TRUE(refuses("0 seconds", [] { viewpoint_of(Turntable{.seconds = 0}, 1); }));
}

TEST(Turntables, ALongThingStaysInThePictureAllTheWayRound) {
    Scene scene{.nodes = {{.translation = {3, 0, 7}, .mesh = 0}},
                .meshes = {{.primitives = {shapes::plane({0.1F, 10})}}}};
    const Turntable turntable = framing_turntable(scene, 0, {100, 100});
    double fullest = 0;
    for (int step = 0; step < 100; ++step) {
        const dmat4 camera_from_world =
            inverse(to_glm(viewpoint_of(turntable, turntable.seconds * step / 100).world_from_camera));
        for (const double end : {2.0, 12.0}) {
            const dvec4 seen = camera_from_world * dvec4(3, 0, end, 1);
            fullest = std::max({fullest, std::abs(seen.x / seen.z), std::abs(seen.y / seen.z)});
        }
    }
    fullest /= std::tan(turntable.start.camera.vertical_fov / 2);
    EXPECT_LT(fullest, 1);
    EXPECT_GT(fullest, 0.85);
}

}  // namespace
}  // namespace dapple
