#include <algorithm>
#include <map>
#include <numeric>

#include "plain.h"
#include "world/terrain/erosion.h"
#include "world/terrain/tiles.h"

namespace dapple {
namespace {

using TerrainTest = Plain;

const TerrainRecipe hills{
    .size = 256, .resolution = 64, .height = 60, .feature_size = 150, .hydraulic_erosion = 0, .thermal_erosion = 0};

double soil_of(const HeightField& field) {
    return std::accumulate(field.heights.begin(), field.heights.end(), 0.0);
}

TEST(Erosion, ASpikeCrumblesToTheTalusAngleAndKeepsItsSoil) {
    HeightField field{.size = 16, .side = 17, .heights = std::vector<float>(17UL * 17)};
    field.heights[(8 * 17) + 8] = 40;
    land::erode_by_crumbling(field, std::atan(0.5F), 300);
    EXPECT_NEAR(soil_of(field), 40, 1e-3);
    float steepest = 0;
    for (std::size_t index = 1; index < field.heights.size(); ++index) {
        steepest = std::max(steepest, std::abs(field.heights[index] - field.heights[index - 1]));
    }
    EXPECT_NEAR(steepest, 0.5, 1e-3);
}

TEST(Erosion, RainMovesSoilFromHighToLowAndWetsTheLow) {
    const HeightField before = *make_height_field(hills);
    HeightField after = before;
    land::erode_by_rain(after, 2, 0);
    EXPECT_LT(soil_of(after), soil_of(before));
    std::vector<std::size_t> order(before.heights.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return before.heights[index]; });
    dvec2 gain(0);
    dvec2 moisture(0);
    for (std::size_t rank = 0; rank < order.size() / 10; ++rank) {
        for (const auto& [end, index] : {std::pair(0, order[rank]), std::pair(1, order[order.size() - 1 - rank])}) {
            gain[end] += after.heights[index] - before.heights[index];
            moisture[end] += after.moisture[index];
        }
    }
    EXPECT_GT(gain[0], 0);
    EXPECT_LT(gain[1], 0);
    EXPECT_GT(moisture[0], moisture[1]);
}

TEST_F(TerrainTest, AHeightMapIsFollowed) {
    TerrainRecipe recipe = hills;
    recipe.height_map = {0, 1, 0, 0.5F};
    recipe.height_map_size = {2, 2};
    landscape.terrain->field = make_height_field(recipe);
    EXPECT_NEAR(survey().height_at({128, -128}), 60, 1e-4);
    EXPECT_NEAR(survey().height_at({64, 0}), 60 * 0.75 * 0.75, 1e-4);
}

TEST_F(TerrainTest, ARiverLiesInItsBedAndRunsDownhill) {
    TerrainRecipe recipe = hills;
    recipe.hydraulic_erosion = 1;
    recipe.rivers = {{.course = {{0, -128}, {0, 128}}, .level = {12, 4}, .width = 16, .depth = 2, .valley_width = 150}};
    landscape.terrain->field = make_height_field(recipe);
    landscape.terrain->roughness = 1;
    const LandscapeSurvey land = survey();
    const Primitive surface = make_river_surface(recipe.rivers[0], 0);
    for (const Float3& edge : surface.positions) {
        ASSERT_NEAR(edge[1], 8 - (edge[2] / 32), 1e-3);
        ASSERT_GT(land.height_at({edge[0], edge[2]}), edge[1]);
        ASSERT_NEAR(land.water_at({0, edge[2]}).value(), edge[1], 1e-3);
        ASSERT_NEAR(land.height_at({0, edge[2]}), edge[1] - 2, 0.3);
        ASSERT_FALSE(land.water_at({30, edge[2]}));
    }
    const auto corner = [&](int which) { return to_glm(surface.positions[surface.indices[which]]); };
    EXPECT_GT(cross(corner(1) - corner(0), corner(2) - corner(0)).y, 0);
    recipe.rivers[0].width = 5;
    EXPECT_TRUE(refuses("too narrow", [&] { make_height_field(recipe); }));
}

TEST_F(TerrainTest, TilesOfAllLevelsShareEveryInnerEdge) {
    landscape.terrain = Terrain{.field = make_height_field(hills), .layers = {{0}}};
    const land::Ground ground(std::make_shared<Landscape>(landscape), {});
    const land::TileTree tree(*landscape.terrain);
    const Primitive grid = land::tile_grid();
    // Splitting one corner alone sets tiles that are three levels apart side by side.
    const auto leaves = land::TileTree::leaves([](const land::TileKey& key) {
        return key.level == 0 || (key.level < 4 && key.x == (1 << (key.level - 1)) - 1 && key.z == key.x);
    });
    ASSERT_TRUE(
        std::ranges::any_of(leaves, [](const land::TileLeaf& leaf) { return std::ranges::contains(leaf.seams, 3); }));
    std::map<std::pair<Float3, Float3>, int> edges;
    for (const land::TileLeaf& leaf : leaves) {
        land::TileVertices tile = tree.vertices(ground, leaf.key, dvec3(0), [](vec3) { return 0U; });
        land::close_seams(tile, leaf.seams);
        for (std::size_t corner = 0; corner < grid.indices.size(); ++corner) {
            const Float3 from = to_array(tile.positions[grid.indices[corner]]);
            const Float3 to = to_array(tile.positions[grid.indices[corner - (corner % 3) + ((corner + 1) % 3)]]);
            edges[std::minmax(from, to)] += from < to ? 1 : (to < from ? -1 : 0);
        }
    }
    for (const auto& [edge, unmatched] : edges) {
        const vec3 middle = abs(to_glm(edge.first) + to_glm(edge.second)) / 2.0F;
        ASSERT_EQ(unmatched != 0, edge.first != edge.second && std::max(middle.x, middle.z) == size / 2);
    }
}

TEST_F(TerrainTest, NoCameraNeedsMoreTilesThanThereIsRoomFor) {
    landscape.terrain->spacing = 0.05F;
    const land::TileTree tree(*landscape.terrain);
    for (int step = -38; step < 38; ++step) {
        const double along = 3.7 * step;
        const auto leaves = land::TileTree::leaves(
            [&](const land::TileKey& key) { return tree.is_too_coarse(key, {along, 0, 0.3 * along}); });
        ASSERT_LE(leaves.size(), tree.most_leaves());
    }
}

TEST(Layers, EachCoversThoseBeforeIt) {
    const std::vector<SurfaceLayer> layers{
        {0}, {1, {{.height = {.least = 10}}}}, {2, {{.slope = {.least = 0.5F, .fade = 0.2F}}}}, {3, {}, 100}};
    const vec3 half_steep(std::sin(0.5F), std::cos(0.5F), 0);
    EXPECT_EQ(land::layer_shares(layers, {vec3(0)}, 0), uvec2(255, 0));
    EXPECT_EQ(land::layer_shares(layers, {vec3(11)}, 0), uvec2(255 << 8, 0));
    EXPECT_TRUE(
        is_near(glm::unpackUnorm4x8(land::layer_shares(layers, {vec3(11), half_steep}, 0).x), {0, 0.5, 0.5, 0}, 0.003));
    EXPECT_EQ(land::layer_shares(layers, {vec3(0)}, 100), uvec2(255U << 24U, 0));
}

}  // namespace
}  // namespace dapple
