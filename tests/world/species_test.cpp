#include "plain.h"
#include "scene/validate.h"
#include "world/detail_levels.h"
#include "world/tiers.h"

namespace dapple {
namespace {

std::size_t triangles_of(const Mesh& mesh) {
    std::size_t corners = 0;
    for (const Primitive& primitive : mesh.primitives) {
        corners += primitive.indices.size();
    }
    return corners / 3;
}

const Mesh& generate(Scene& scene, SpeciesKind kind, std::uint32_t seed = 0) {
    SpeciesRecipe recipe = default_recipe(kind);
    recipe.variants = 1;
    recipe.seed = seed;
    return scene.meshes[generate_species(scene, recipe).meshes.front()];
}

TEST(Generators, EveryKindIsValidAndAboutAsLargeAsItsRecipe) {
    Scene scene;
    for (int number = 0; number <= static_cast<int>(SpeciesKind::island); ++number) {
        const auto kind = static_cast<SpeciesKind>(number);
        const Mesh& mesh = generate(scene, kind);
        const Bounds bounds = land::bounds_of(mesh);
        const float height = kind == SpeciesKind::island ? -bounds.lower.y : bounds.upper.y;
        EXPECT_NEAR(height / default_recipe(kind).height, 1, 0.35) << number;
        EXPECT_GE(triangles_of(mesh), kind <= SpeciesKind::palm ? 10000U : 500U) << number;
    }
    validate(scene);
}

TEST(Generators, TheSeedDecidesTheMesh) {
    Scene scene;
    for (const std::uint32_t seed : {1, 1, 2}) {
        generate(scene, SpeciesKind::bush, seed);
    }
    EXPECT_EQ(scene.meshes[0].primitives[1].positions, scene.meshes[1].primitives[1].positions);
    EXPECT_NE(scene.meshes[0].primitives[1].positions, scene.meshes[2].primitives[1].positions);
    EXPECT_EQ(scene.images.size(), 2U);
}

TEST(Generators, StoneFacesOutward) {
    Scene scene;
    for (const SpeciesKind kind : {SpeciesKind::rock, SpeciesKind::arch, SpeciesKind::island}) {
        const Primitive& stone = generate(scene, kind).primitives.front();
        double volume = 0;
        for (std::size_t first = 0; first < stone.indices.size(); first += 3) {
            const auto corner = [&](int which) { return dvec3(to_glm(stone.positions[stone.indices[first + which]])); };
            volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
        }
        EXPECT_GT(volume, 0);
    }
}

TEST(Impostors, HalfCutOutCardsKeepTheirCoverageAndOnlyTheirOpaqueTexels) {
    Scene scene;
    scene.images.push_back({.size = {2, 1}, .levels = {{9, 9, 9, 255, 9, 9, 9, 0}}});
    scene.materials.push_back({.alpha_mode = AlphaMode::mask});
    scene.materials[0].texture(TextureSlot::base_color).image = 0;
    Primitive cards;
    constexpr int across = 24;
    for (uint card = 0; card < across * across; ++card) {
        for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
            const vec2 place = 2.0F * vec2(card % across, card / across) + corner;
            cards.positions.push_back({place.x, 0, place.y});
            cards.uvs[0].push_back({corner.x, corner.y});
        }
        cards.indices.append_range(
            std::array{4 * card, (4 * card) + 2, (4 * card) + 1, (4 * card) + 1, (4 * card) + 2, (4 * card) + 3});
    }
    const std::vector<land::SimplerForm> forms = land::simpler_forms(scene, {"cards", {cards}});
    ASSERT_EQ(forms.size(), 2U);
    EXPECT_GT(forms[1].distance, forms[0].distance);
    for (const land::SimplerForm& form : forms) {
        const Primitive& flakes = form.mesh.primitives.front();
        float area = 0;
        for (std::size_t first = 0; first < flakes.positions.size(); first += 3) {
            const vec3 corner = to_glm(flakes.positions[first]);
            area += length(cross(to_glm(flakes.positions[first + 1]) - corner,
                                 to_glm(flakes.positions[first + 2]) - corner)) /
                    2;
            ASSERT_LT(flakes.uvs[0][first][0], 0.5);
        }
        EXPECT_NEAR(area / (0.5 * across * across), 1, 0.1);
    }
}

TEST(Impostors, ATreeEndsInAHundredthOfItsTriangles) {
    Scene scene;
    const Mesh& tree = generate(scene, SpeciesKind::tree);
    EXPECT_LT(100 * triangles_of(land::simpler_forms(scene, tree).back().mesh), triangles_of(tree));
}

}  // namespace
}  // namespace dapple
