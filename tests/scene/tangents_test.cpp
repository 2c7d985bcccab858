#include "scene/tangents.h"

#include <numbers>

#include "expectations.h"

namespace dapple {
namespace {

// Triangles in the plane z = 0, facing +Z.
Primitive flat_primitive(const std::vector<Float2>& points, const std::vector<Float2>& uvs,
                         const std::vector<std::uint32_t>& indices) {
    Primitive primitive{.indices = indices, .normals = std::vector(points.size(), Float3{0, 0, 1}), .uvs = {uvs}};
    for (const auto [x, y] : points) {
        primitive.positions.push_back({x, y, 0});
    }
    generate_tangents(primitive, 0);
    return primitive;
}

Float4 tangent_at(const Primitive& primitive, std::size_t corner) {
    return primitive.tangents.at(primitive.indices.at(corner));
}

TEST(Tangents, AnUprightImageHasItsTangentToTheRightAndItsBitangentUp) {
    const Primitive square =
        flat_primitive({{0, 0}, {1, 0}, {1, 1}, {0, 1}}, {{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {0, 1, 2, 0, 2, 3});
    EXPECT_EQ(square.tangents, std::vector(4, Float4{1, 0, 0, 1}));
}

TEST(Tangents, VerticesOnAMirrorSeamAreSplit) {
    const Primitive wings =
        flat_primitive({{0, 0}, {1, 0}, {0, 1}, {-1, 0}}, {{0, 1}, {1, 1}, {0, 0}, {1, 1}}, {0, 1, 2, 0, 2, 3});
    ASSERT_EQ(wings.positions.size(), 6U);
    for (std::size_t corner = 0; corner < 3; ++corner) {
        EXPECT_EQ(tangent_at(wings, corner), (Float4{1, 0, 0, 1}));
        EXPECT_EQ(tangent_at(wings, corner + 3), (Float4{-1, 0, 0, -1}));
    }
    EXPECT_EQ(wings.positions[wings.indices[5]], (Float3{-1, 0, 0}));
}

TEST(Tangents, TrianglesCountByTheirAngleHoweverTheyAreIndexed) {
    // At the origin: a right angle whose u grows along X, and half of one whose u grows along (1, -1).
    const Primitive shared =
        flat_primitive({{0, 0}, {1, 0}, {0, 1}, {-1, 1}}, {{0, 0}, {1, 0}, {0, -1}, {-1, 0}}, {0, 1, 2, 0, 2, 3});
    const Primitive separate = flat_primitive({{0, 0}, {1, 0}, {0, 1}, {0, 0}, {0, 1}, {-1, 1}},
                                              {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, 0}}, {0, 1, 2, 3, 4, 5});
    const double diagonal = 1 / std::numbers::sqrt2;
    const double angle = std::atan2(-diagonal, 2 + diagonal);
    EXPECT_TRUE(is_near(tangent_at(shared, 0), {std::cos(angle), std::sin(angle), 0, 1}));
    EXPECT_EQ(tangent_at(separate, 3), tangent_at(shared, 0));
}

TEST(Tangents, WithoutNormalsEachFaceOfAFoldKeepsItsOwn) {
    Primitive fold{.positions = {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, -1}},
                   .indices = {0, 1, 2, 0, 3, 1},
                   .uvs = {std::vector<Float2>{{1, 1}, {1, 0}, {0, 1}, {2, 1}}}};
    generate_tangents(fold, 0);
    EXPECT_TRUE(fold.normals.empty());
    EXPECT_EQ(tangent_at(fold, 0), (Float4{1, 0, 0, 1}));
    EXPECT_EQ(tangent_at(fold, 3), (Float4{0, 0, -1, 1}));
}

TEST(Tangents, UselessUvsStillGiveAUnitTangentInThePlane) {
    const Float4 tangent = tangent_at(flat_primitive({{0, 0}, {1, 0}, {0, 1}}, {}, {0, 1, 2, 0, 0, 1}), 3);
    EXPECT_TRUE(is_near(Float2{std::hypot(tangent[0], tangent[1]), tangent[2]}, {1, 0}));
}

TEST(Tangents, OnlyMaterialsThatNeedThemGetThemAndSuppliedOnesStay) {
    const Primitive bare{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}};
    Scene scene{.meshes = {{.primitives = {bare, bare, bare}}}, .materials = {{}, {.anisotropy = 1}}};
    std::vector<Primitive>& primitives = scene.meshes[0].primitives;
    primitives[1].material = primitives[2].material = 1;
    primitives[2].tangents.assign(3, {0, 1, 0, -1});
    add_missing_tangents(scene);
    EXPECT_TRUE(primitives[0].tangents.empty());
    EXPECT_EQ(primitives[1].tangents.size(), 3U);
    EXPECT_EQ(primitives[2].tangents[0], (Float4{0, 1, 0, -1}));
}

}  // namespace
}  // namespace dapple
