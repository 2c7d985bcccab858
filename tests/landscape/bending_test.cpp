#include "dapple/outputs.h"
#include "expectations.h"
#include "meadow.h"

namespace dapple {
namespace {

using Bending = LandscapeTest;

const std::string walker = R"(
    pushers = [{ node = "walker", radius = 1 }]
    [[cameras]]
    name = "walker"
    interpolation = "step"
    keys = [{ time = 0, position = [-30, 1, 0] }, { time = 5, position = [-0.5, 1, 0] }, { time = 10, position = [-30, 1, 0] }]
)";

const std::string ducks =
    "vec3 deform(vec3 position, Deformation at) { return position * vec3(1.0, 1.0 - 0.5 * at.touch, 1.0); }";

TEST_F(Bending, MotionVectorsFollowWhatTheWindHasDone) {
    size = {64, 64};
    with_each_tracer([&] {
        show(meadow + R"(wind = { strength = 2, toward = 90, gust_size = 5 }
                         groups.low.shapes = [{ type = "box", size = [0.05, 0.5, 0.05], anchor = "base", material = "red" }]
                         species.post = { group = "low", sway = 0.1, place = { position = [0, 0, 0], scale = 4 } })");
        const auto middle_at = [&](double height) {
            return (met({-9, height, 0}, {1, 0, 0}).x + met({9, height, 0}, {-1, 0, 0}).x) / 2;
        };
        const double pixels_in_a_metre = size.height / (2 * 7.9 * std::tan(0.25));
        stand({0, 1, 8}, 0);
        double before = middle_at(1);
        double furthest = 0;
        for (const double time : {0.3, 0.6, 0.9, 1.2, 1.2}) {
            stand({0, 1, 8}, time);
            const double now = middle_at(1);
            EXPECT_GT(now, 0);
            const auto pixel = static_cast<std::size_t>((32 * 64) + 32 + (now * pixels_in_a_metre));
            EXPECT_NEAR(renderer().outputs({.motion = true}).motion[pixel][0], (before - now) * pixels_in_a_metre,
                        0.04);
            furthest = std::max(furthest, std::abs(std::exchange(before, now) - now));
        }
        EXPECT_GT(furthest * pixels_in_a_metre, 0.5);
    });
}

TEST_F(Bending, MotionVectorsFollowTheSharedPoseOfASpecies) {
    const std::shared_ptr<Scene> made =
        scene_from(meadow + R"(species.post = { group = "post", place = { position = [0, 0, 0] } })");
    std::ranges::find(made->materials, "red", &Material::name)->deformation =
        "vec3 deform(vec3 position, Deformation at) { return position + vec3(0.05 * at.time, 0.0, 0.0); }";
    show(made);
    double before = 0;
    for (const double time : {0, 1, 1}) {
        stand({0, 1, 8}, time);
        const double pixels = 0.05 * (std::exchange(before, time) - time) * size.height / (2 * 7.9 * std::tan(0.25));
        EXPECT_NEAR(renderer().outputs({.motion = true}).motion[(24 * 48) + 24][0], pixels, 1e-3);
    }
}

TEST_F(Bending, TreesInAGaleStayWithinTheBoxesOfTheComputeTracer) {
    show(meadow + R"(wind.strength = 4
                     species.tree = { type = "palm", variants = 1, scatter = { per_hectare = 200, tilt = 15 } })");
    std::vector<WorldRay> rays;
    rays.reserve(60 * 60);
    for (int index = 0; index < 60 * 60; ++index) {
        rays.push_back({{(index % 60) - 30.0, 0.2 + (0.15 * index / 60), 60}, {0.1, 0.01, -1}});
    }
    std::vector<std::vector<std::optional<SurfaceHit>>> answers;
    for (const TracerKind tracer : {TracerKind::compute, renderer().device().tracers.back()}) {
        settings.tracer = tracer;
        stand({0, 1, 30}, 2.5);
        answers.push_back(renderer().cast(rays));
    }
    EXPECT_GT(std::ranges::count_if(answers[1], &std::optional<SurfaceHit>::has_value), 1000);
    int differences = 0;
    for (std::size_t index = 0; index < rays.size(); ++index) {
        differences += std::abs(answers[0][index].value_or(SurfaceHit()).distance -
                                answers[1][index].value_or(SurfaceHit()).distance) > 0.01
                           ? 1
                           : 0;
    }
    EXPECT_LE(differences, 2);  // Rays that graze an edge
}

TEST_F(Bending, APlantLeansAwayFromAPusherAndRisesAgain) {
    with_each_tracer([&] {
        show(
            meadow +
            R"(species.post = { group = "post", yield = 1, place = [{ position = [0, 0, 0] }, { position = [0, 0, 5] }] })" +
            walker);
        for (const double time : {1, 8, 12}) {
            stand({0, 1, 8}, time);
            EXPECT_EQ(top_at(0.9, 0) > 0.5, time == 8);
            EXPECT_EQ(top_at(0, 0) > 1.99, time != 8);
            EXPECT_NEAR(top_at(0, 5), 2, 1e-3);
        }
    });
}

TEST_F(Bending, OnlyTheTouchedPlantTakesItsMaterialsDeformation) {
    with_each_tracer([&] {
        const std::shared_ptr<Scene> made = scene_from(meadow + R"(
            species.post = { group = "post", place = [{ position = [-0.5, 0, 0] }, { position = [0, 0, 5] }] })" +
                                                       walker);
        std::ranges::find(made->materials, "red", &Material::name)->deformation = ducks;
        show(made);
        for (const double time : {1, 8, 12}) {
            stand({0, 1, 8}, time);
            EXPECT_NEAR(top_at(-0.5, 0), time == 8 ? 1 : 2, 1e-3);
            EXPECT_NEAR(top_at(0, 5), 2, 1e-3);
        }
    });
}

TEST_F(Bending, AnyMeshFollowsItsDeformationAndOneThatDoesNotCompileIsRefused) {
    show(R"(environment = { type = "constant", radiance = 1 }
            shapes = [{ type = "box", material = "grey" }])");
    const Index grey = scene->meshes[0].primitives[0].material;
    Material material = scene->materials[grey];
    material.deformation = "vec3 deform(vec3 position, Deformation at) { return position + vec3(0.0, at.time, 0.0); }";
    renderer().set_material(grey, material);
    material.deformation = "\nvec3 deform(vec3 position, Deformation at) { return postion; }";
    EXPECT_TRUE(refuses("deformation:2: error: 'postion'", [&] { renderer().set_material(grey, material); }));
    for (const double time : {0, 3, 1}) {
        stand({0, 1, 8}, time);
        EXPECT_NEAR(top_at(0, 0), 0.5 + time, 1e-3);
    }
}

}  // namespace
}  // namespace dapple
