#include "world/placement.h"

#include <algorithm>
#include <map>

#include "plain.h"
#include "world/noise.h"

namespace dapple {
namespace {

using Placing = Plain;

double gap_to(dvec2 place, std::span<const dvec2> others) {
    double least = infinity;
    for (const dvec2& other : others) {
        least = other == place ? least : std::min(least, distance(place, other));
    }
    return least;
}

TEST_F(Placing, AnUnboundedRulePlacesItsDensityTimesTheArea) {
    landscape.rules = {{.species = 0, .density = 0.25F}};
    EXPECT_EQ(survey().count()[0], 0.25 * size * size);
    EXPECT_NEAR(survey().count(0.25)[0], 0.25 * size * size, 1);
}

TEST_F(Placing, SectorsInAnyOrderHoldWhatTheWholeDoes) {
    landscape.rules = {
        {.species = 0, .density = 0.01F, .spacing = 6, .habitats = {{.patch_size = 40, .patch_share = 0.6F}}},
        {.species = 1, .density = 0.2F, .avoids = {{0, 2}}, .parents = {{0, 9}}, .seed = 1}};
    survey();
    const land::Placer placer(scene, {scene.landscape, {}}, 0);
    std::map<std::uint64_t, dmat4> whole;
    for (const land::Thing& thing : placer.place(placer.ground.bounds(), {false, true})) {
        whole[thing.id] = thing.world_from_mesh();
    }
    ASSERT_GT(whole.size(), 1000U);
    for (int turn = 0; turn < 64; ++turn) {
        const int sector = turn * 27 % 64;
        const dvec2 lower = dvec2(sector % 8, sector / 8) * 32.0 - size / 2;
        for (const land::Thing& thing : placer.place({lower, lower + 32.0}, {false, true})) {
            ASSERT_EQ(whole.at(thing.id), thing.world_from_mesh());
            whole.erase(thing.id);
        }
    }
    EXPECT_TRUE(whole.empty());
}

TEST_F(Placing, PlantsKeepTheirDistancesAndStayNearTheirParents) {
    landscape.rules = {{.species = 0, .density = 0.01F, .spacing = 8},
                       {.species = 1, .density = 0.1F, .avoids = {{0, 2}}, .parents = {{0, 5}}, .seed = 1}};
    const std::vector<dvec2> trees = places_of(0);
    const std::vector<dvec2> seedlings = places_of(1);
    ASSERT_GT(trees.size(), 150U);
    ASSERT_GT(seedlings.size(), 300U);
    for (const dvec2& tree : trees) {
        ASSERT_GE(gap_to(tree, trees), 8);
    }
    for (const dvec2& seedling : seedlings) {
        ASSERT_NEAR(gap_to(seedling, trees), 3.5, 1.5);
    }
}

TEST_F(Placing, HeightAndSlopeBoundAHabitat) {
    tilt(0.5F);
    const float slope = std::atan(0.5F);
    landscape.rules = {
        {.species = 0, .density = 0.25F, .habitats = {{.height = {10, 30}, .slope = {slope - 0.01F, slope + 0.01F}}}},
        {.species = 1, .density = 0.25F, .habitats = {{.height = {-50, 50}, .slope = {.most = slope - 0.01F}}}}};
    const std::vector<dvec2> places = places_of(0);
    EXPECT_EQ(places.size(), 0.25 * 40 * size);
    EXPECT_TRUE(std::ranges::all_of(places, [](dvec2 place) { return place.x >= 20 && place.x <= 60; }));
    EXPECT_TRUE(places_of(1).empty());
}

TEST_F(Placing, PatchesCoverTheirShareAndTheirOutsideTheRest) {
    for (const float share : {0.2F, 0.5F, 0.85F}) {
        const Habitat patches{.patch_size = 6, .patch_share = share};
        landscape.rules = {{.species = 0, .density = 0.25F, .habitats = {patches}},
                           {.species = 1, .density = 0.25F, .habitats = {patches}}};
        landscape.rules[1].habitats[0].inverted = true;
        const std::vector<double> counts = survey().count();
        EXPECT_NEAR(counts[0] / (0.25 * size * size), share, 0.04);
        EXPECT_NEAR(counts[1] / (0.25 * size * size), 1 - share, 0.04);
    }
}

TEST_F(Placing, AZoneKeepsOutOnlyItsSpecies) {
    landscape.rules = {{.species = 0, .density = 0.25F}, {.species = 1, .density = 0.25F}};
    landscape.exclusions = {{{{-50, 0}, {50, 0}}, 10, {0}}};
    const std::vector<double> counts = survey().count();
    EXPECT_NEAR(counts[1] - counts[0], 0.25 * ((100 * 20) + (land::pi * 100)), 15);
    EXPECT_EQ(counts[1], 0.25 * size * size);
}

TEST_F(Placing, ARemovalTakesOnePlantFromItsTimeOn) {
    landscape.rules = {{.species = 0, .density = 0.1F}};
    const std::vector<PlacedThing> before = survey().things_near({-30, -70}, 10);
    landscape.removals = {{before.front().id, 2}};
    EXPECT_EQ(survey(1).things_near({-30, -70}, 10).size(), before.size());
    const std::vector<PlacedThing> after = survey(2).things_near({-30, -70}, 10);
    EXPECT_TRUE(std::ranges::equal(after, std::span(before).subspan(1), {}, &PlacedThing::id, &PlacedThing::id));
    const land::MapBounds place = land::Placer(scene, {scene.landscape, {}}, 2).whereabouts(before.front().id);
    EXPECT_EQ(place.lower, dvec2(before.front().world_from_mesh[12], before.front().world_from_mesh[14]));
}

TEST_F(Placing, PlantsGrowOnTopOfAHost) {
    scene.meshes.push_back(
        {"slab", {{.positions = {{0, 0, 0}, {0, 0, 10}, {10, 0, 0}}, .indices = {0, 1, 2, 0, 2, 1}}}});
    landscape.species[0].meshes = {1};
    landscape.objects = {{.species = 0, .position = {0, 50, 0}, .on_ground = false, .scale = 2}};
    landscape.rules = {{.species = 1, .density = 1, .host = 0}};
    EXPECT_NEAR(survey().count()[1], 200, 1);
    for (const PlacedThing& thing : survey().things_near({0, 0}, size)) {
        ASSERT_EQ(thing.world_from_mesh[13], 50);
    }
}

TEST_F(Placing, ATemplateShapesAndClearsTheGroundAndCarriesItsObjects) {
    scene.nodes.push_back({.translation = {40, 6, 0}, .rotation = {0, std::sqrt(0.5), 0, std::sqrt(0.5)}});
    landscape.templates = {{.radius = 10, .blend = 20, .objects = {{.species = 1, .position = {5, 1, 0}}}}};
    landscape.sites = {{0, 0}};
    landscape.rules = {{.species = 0, .density = 1}};
    EXPECT_DOUBLE_EQ(survey().height_at({40, 9}), 6);
    EXPECT_DOUBLE_EQ(survey().height_at({60, 0}), 3);
    EXPECT_DOUBLE_EQ(survey().height_at({40, 30}), 0);
    const std::vector<PlacedThing> things = survey().things_near({40, 0}, 9.99);
    ASSERT_EQ(things.size(), 1U);
    EXPECT_TRUE(is_near(to_glm(things[0].world_from_mesh)[3], {40, 7, -5}));
}

TEST_F(Placing, ALandscapeThatCannotWorkIsRefusedWithItsCause) {
    landscape.rules = {{.species = 2, .density = 1}};
    EXPECT_TRUE(refuses("rule 0: there is no species 2", [&] { survey(); }));
    landscape.rules = {{.species = 0, .density = 1, .avoids = {{0, 1}}}};
    EXPECT_TRUE(refuses("no earlier rule 0", [&] { survey(); }));
    landscape.rules = {{.species = 0, .density = 100}};
    landscape.species[0].range = infinity;
    EXPECT_TRUE(refuses("lower its density or its range", [&] { survey(); }));
    landscape.rules.clear();
    landscape.objects = {{.species = 1, .position = {size, 0, 0}}};
    EXPECT_TRUE(refuses("an object of 'second': its x", [&] { survey(); }));
}

}  // namespace
}  // namespace dapple
