#include <thread>

#include "expectations.h"
#include "meadow.h"

namespace dapple {
namespace {

using Streaming = LandscapeTest;

const std::string posts =
    R"(species.post = { group = "post", range = 40, scatter = { per_hectare = 300, spacing = 1, scale = [1, 1] } })";

TEST_F(Streaming, EveryTracerMeetsThePlantsThatTheSurveyFinds) {
    with_each_tracer([&] {
        show(meadow + posts);
        for (const double x : {-50, 50, -45}) {
            stand({x, 1, 0});
            const std::vector<PlacedThing> things = LandscapeSurvey(*scene).things_near({x, 0}, 100);
            for (std::size_t index = 0; index < things.size(); index += 9) {
                const dvec3 place = to_glm(things[index].world_from_mesh)[3];
                if (const double gap = distance(place, dvec3(x, 1, 0)); gap < 27 || gap > 40) {
                    ASSERT_NEAR(top_at(place.x, place.z), gap < 27 ? 2 : 0, 1e-3) << gap;
                }
            }
        }
    });
}

TEST_F(Streaming, NoRayPassesBetweenTilesAndTheNearestAreExact) {
    show(R"(environment = { type = "constant", radiance = 1 }
            terrain = { size = 128, height = 30, spacing = 0.25, layers = [{ material = "grey" }] })");
    const LandscapeSurvey survey(*scene);
    std::vector<WorldRay> rays;
    for (const double line : {-48, -32, -16, 0, 16, 32, 48}) {
        for (int step = -172; step <= 172; ++step) {
            const double along = 0.37 * step;
            rays.append_range(
                std::array{WorldRay{{line, 200, along}, {0, -1, 0}}, WorldRay{{along, 200, line}, {0, -1, 0}}});
        }
    }
    for (const TracerKind tracer : {renderer().device().tracers.front(), TracerKind::compute}) {
        settings.tracer = tracer;
        for (const double x : {-60, 60}) {
            stand({x, survey.height_at({x, x}), x});
            EXPECT_TRUE(std::ranges::all_of(renderer().cast(rays), &std::optional<SurfaceHit>::has_value))
                << static_cast<int>(tracer);
            EXPECT_NEAR(top_at(x + 0.25, x - 0.75), survey.height_at({x + 0.25, x - 0.75}), 1e-3);
        }
    }
}

TEST_F(Streaming, ThePictureDoesNotDependOnTheWayThereOrOnWaiting) {
    const auto picture = [&] {
        renderer().render({size, look_at({40, 5, 40}, {20, 0, 20}, 1), 0, {}, true}, settings);
        return renderer().radiance().pixels;
    };
    show(meadow + posts);
    const std::vector<Float4> direct = picture();
    show(meadow + posts);
    for (const double x : {-60, -37, -14, 9, 32, 55}) {
        stand({x, 1, -x});
    }
    EXPECT_EQ(picture(), direct);

    stand({-60, 1, -60});
    renderer().build_pipelines_in_background(true);
    for (int tries = 0; tries < 2000 && picture() != direct; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    EXPECT_EQ(picture(), direct);
    renderer().build_pipelines_in_background(false);
}

TEST_F(Streaming, WhenTheBudgetRunsOutTheFarthestSectorsGo) {
    settings.landscape_budget = 1;
    show(meadow +
         R"(species.post = { group = "post", range = 150, scatter = { per_hectare = 5000, scale = [1, 1] } })");
    stand({0, 1, 0});
    const std::vector<PlacedThing> things = LandscapeSurvey(*scene).things_near({0, 0}, 90);
    EXPECT_LT(renderer().statistics().world.instances, things.size() / 2);
    EXPECT_NEAR(top_at(things.front().world_from_mesh[12], things.front().world_from_mesh[14]), 2, 1e-3);
    EXPECT_NEAR(top_at(things.back().world_from_mesh[12], things.back().world_from_mesh[14]), 0, 1e-3);
}

TEST_F(Streaming, TenTimesTheAreaHoldsNoMorePlants) {
    std::vector<std::uint64_t> counts;
    for (const int side : {512, 1664}) {
        show(fmt::format(R"(environment = {{ type = "constant", radiance = 1 }}
            terrain = {{ size = {}, resolution = 8, height = 0, spacing = 100, layers = [{{ material = "grey" }}] }}
            groups.post.shapes = [{{ type = "box", material = "red" }}]
            {})",
                         side, posts));
        stand({0, 1, 0});
        counts.push_back(renderer().statistics().world.instances);
    }
    EXPECT_GT(counts[0], 200U);
    EXPECT_EQ(counts[1], counts[0]);
}

TEST_F(Streaming, RemovalsAndNewRulesShowInTheNextFrame) {
    show(meadow + posts);
    const std::vector<PlacedThing> things = LandscapeSurvey(*scene).things_near({0, 0}, 20);
    const auto top_of = [&](std::size_t index) {
        return top_at(things[index].world_from_mesh[12], things[index].world_from_mesh[14]);
    };
    change([&](Landscape& landscape) { landscape.removals = {{things[0].id, 1}}; });
    for (const double time : {0, 1, 0}) {
        stand({0, 1, 0}, time);
        EXPECT_NEAR(top_of(0), time < 1 ? 2 : 0, 1e-3);
        EXPECT_NEAR(top_of(1), 2, 1e-3);
    }
    change([](Landscape& landscape) { landscape.rules[0].scale = {2, 2}; });
    EXPECT_TRUE(refuses("there is no species 7",
                        [&] { change([](Landscape& landscape) { landscape.rules[0].species = 7; }); }));
    stand({0, 1, 0});
    EXPECT_NEAR(top_of(1), 4, 1e-3);
    const SurfaceHit hit =
        renderer()
            .cast({{WorldRay{{things[1].world_from_mesh[12], 9, things[1].world_from_mesh[14]}, {0, -1, 0}}}})
            .front()
            .value();
    EXPECT_EQ(hit.node, none);
    EXPECT_EQ(scene->materials[hit.material].name, "red");
}

TEST_F(Streaming, AMovedTemplateBlendsAgainAndTakesItsObjectsAlong) {
    show(meadow + R"(
        species.post = { group = "post" }
        templates.pad = { radius = 6, blend = 8, group = "post", objects = [{ species = "post", position = [3, 0, 0] }], place = { position = [-20, 4, 0] } }
    )");
    for (const double x : {-20, 30}) {
        renderer().set_transform(scene->landscape->sites[0].node, NodeTransform{{x, 4, 0}});
        stand({0, 9, 0});
        EXPECT_NEAR(top_at(x, 0), 6, 1e-3);
        EXPECT_NEAR(top_at(x + 3, 0), 6, 1e-3);
        EXPECT_NEAR(top_at(x, 4), 4, 1e-3);
        EXPECT_NEAR(top_at(x, 10), 2, 1e-3);
        EXPECT_NEAR(top_at(10 - x, 0), 0, 1e-3);
    }
}

TEST_F(Streaming, ImpostorsCoverWhatTheirStandDoes) {
    show(meadow + R"(species.tree = { type = "tree", variants = 1, range = 999, scatter = { per_hectare = 60 } })");
    for (const dvec3 direction : {dvec3(0, -1, 0), dvec3(1, -0.6, 0.2)}) {
        std::vector<WorldRay> rays;
        rays.reserve(100 * 100);
        for (int index = 0; index < 100 * 100; ++index) {
            rays.push_back({to_array(dvec3(index % 100, 0, index / 100) - dvec3(50, 0, 50) - 60.0 * direction),
                            to_array(direction)});
        }
        const auto coverage = [&](float detail) {
            settings.landscape_detail = detail;
            stand({0, 90, 0});
            return static_cast<double>(
                std::ranges::count_if(renderer().cast(rays), [](const auto& hit) { return hit->point[1] > 0.01; }));
        };
        const double full = coverage(1000);
        const double simplest = coverage(0.001F);
        EXPECT_NE(simplest, full);
        EXPECT_NEAR(simplest / full, 1, 0.05) << direction.x;
    }
}

}  // namespace
}  // namespace dapple
