#include "base/math.h"
#include "dapple/landscape.h"
#include "expectations.h"
#include "io/scene_file/scene_file.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

const std::string start = R"(version = 1
    materials.plain = {}
    groups.post.shapes = [{ type = "box", size = [1, 2, 1], anchor = "base", material = "plain" }]
    terrain = { size = 128, height = 0, roughness = 0, layers = [{ material = "plain" }] }
)";

Scene read(const std::string& text) {
    return read_scene_file(start + text, "test.toml", {});
}

TEST(LandscapeFile, RulesTakeHectaresDegreesBiomesAndEarlierSpecies) {
    const Scene scene = read(R"(
        biomes.wood = { slope = [-inf, 45, 10], patches = { size = 30, share = 0.7 } }
        wind = { strength = 2, toward = 180 }
        species.post = { group = "post", scatter = [{ per_hectare = 100 }, { per_hectare = 5 }] }
        species.weed = { type = "grass", variants = 1, scatter = { per_hectare = 1e4, outside = "wood", near = { post = 3 } } }
    )");
    const Landscape& landscape = *scene.landscape;
    ASSERT_EQ(landscape.rules.size(), 3U);
    EXPECT_NE(landscape.rules[0].seed, landscape.rules[1].seed);
    const PlacementRule& weed = landscape.rules[2];
    EXPECT_FLOAT_EQ(weed.density, 1);
    EXPECT_EQ(weed.parents, (std::vector<RuleDistance>{{0, 3}, {1, 3}}));
    EXPECT_TRUE(weed.habitats.at(0).inverted);
    EXPECT_FLOAT_EQ(weed.habitats[0].slope.most, std::atan(1.0F));
    EXPECT_TRUE(is_near(landscape.wind.toward, {0, 1}));
}

TEST(LandscapeFile, AModelBecomesOneMeshWithItsNodesApplied) {
    const TemporaryFolder folder;
    folder.write("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    const Scene scene = load_scene(folder.write("scene.toml", start + R"(
        groups.pair.models = [{ file = "leaf.obj", material = { alpha = 0.9 }, repeat = { count = 2, step = [0, 5, 0] } }]
        species.leaf = { file = "leaf.obj", place = { position = [0, 0, 0] } }
        species.pair = { group = "pair", place = { position = [9, 0, 0], scale = 2 } }
    )"));
    const std::vector<PlacedThing> things = LandscapeSurvey(scene).things_near({0, 0}, 10);
    ASSERT_EQ(things.size(), 2U);
    EXPECT_FLOAT_EQ(things[0].height, 3);
    EXPECT_FLOAT_EQ(things[1].height, 16);
    ASSERT_EQ(scene.meshes[things[1].mesh].primitives.size(), 1U);
    EXPECT_EQ(scene.materials[scene.meshes[things[1].mesh].primitives[0].material].alpha_mode, AlphaMode::mask);
}

TEST(LandscapeFile, TemplatesAreNodesThatCarryTheirGroup) {
    const Scene scene = read(R"(
        [templates.mound]
        radius = 4
        profile = [3, 0]
        group = "post"
        place = { position = [10, 1, 0] }
        [templates.pit]
        radius = 2
        scatter = { count = 5, spacing = 30 }
    )");
    const std::vector<TemplateSite>& sites = scene.landscape->sites;
    ASSERT_EQ(sites.size(), 6U);
    EXPECT_EQ(scene.nodes[sites[0].node + 1].parent, sites[0].node);
    EXPECT_NEAR(LandscapeSurvey(scene).height_at({12, 0}), 2.5, 1e-3);
    for (std::size_t site = 2; site < sites.size(); ++site) {
        EXPECT_GE(
            distance(to_glm(scene.nodes[sites[site].node].translation), to_glm(scene.nodes[sites[1].node].translation)),
            30);
    }
}

TEST(LandscapeFile, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {R"(species.a = { type = "grass", scatter = { per_hectare = 1, biome = "bog" } })", "bog"},
        {R"(species.a = { type = "grass", scatter = { per_hectare = 1, spaceing = 1 } })", "spacing"},
        {R"(species.a = { type = "grass", scatter = { per_hectare = 1, avoid = { a = 1 } } })", "must come before"},
        {R"(species.a = { type = "grass", scatter = { per_hectare = 1, slope = [9, 1] } })", "slope"},
        {R"(species.a = { type = "grass", materials.bark = {} })", "bark"},
        {R"(species.a = { type = "grass", place = { position = [65, 0, 0] } })", "an object of 'a'"},
        {R"(species.a = { type = "grass", file = "a.glb" })", "file"},
        {R"(pushers = [{ node = "walker" }])", "nothing in the scene has that name"},
        {R"(materials.curl.deformation = "missing.glsl")", "does not exist"}};
    for (const auto& [text, words] : mistakes) {
        EXPECT_TRUE(refuses(words, [&] { read(text); })) << text;
    }
    EXPECT_TRUE(refuses("needs a [terrain]",
                        [] { read_scene_file("version = 1\nspecies.a.type = 'grass'", "test.toml", {}); }));
}

}  // namespace
}  // namespace dapple
