#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <numeric>

#include "io/gltf_writer.h"

namespace dapple {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::string_view positions_only = R"({"attributes":{"POSITION":0}})";

TEST(GltfGeometry, APrimitiveWithoutMaterialOrNormalsGetsTheDefaultAndStaysFlat) {
    GltfWriter file;
    file.triangle();
    const Scene scene = file.load_mesh(positions_only);
    EXPECT_EQ(first_primitive(scene).indices, (Indices{0, 1, 2}));
    EXPECT_TRUE(first_primitive(scene).normals.empty());
    EXPECT_EQ(scene.materials.at(first_primitive(scene).material).metallic, 1);
}

TEST(GltfGeometry, InterleavedAttributesAreSeparated) {
    GltfWriter file;
    file.view<float>({1, 2, 3, 0.1F, 0.2F, 4, 5, 6, 0.3F, 0.4F, 7, 8, 9, 0.5F, 0.6F}, R"(,"byteStride":20)");
    file.accessor(R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":3})");
    file.accessor(R"({"bufferView":0,"byteOffset":12,"componentType":5126,"type":"VEC2","count":3})");
    const Scene scene = file.load_mesh(R"({"attributes":{"POSITION":0,"TEXCOORD_0":1}})");
    EXPECT_EQ(first_primitive(scene).positions[2], (Float3{7, 8, 9}));
    EXPECT_EQ(first_primitive(scene).uvs[0][1], (Float2{0.3F, 0.4F}));
}

TEST(GltfGeometry, IntegersAreScaledOnlyIfNormalized) {
    GltfWriter file;
    file.accessor<std::int16_t>({-300, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3");
    file.accessor<std::int8_t>({-128, 127, -127, 0, 0, 0}, "VEC2", R"(,"normalized":true)");
    file.accessor<std::uint16_t>({65535, 13107, 0, 0, 0, 0, 0, 0, 0}, "VEC3", R"(,"normalized":true)");
    const Scene scene = file.load_mesh(R"({"attributes":{"POSITION":0,"TEXCOORD_0":1,"COLOR_0":2}})");
    EXPECT_EQ(first_primitive(scene).positions[0][0], -300);
    EXPECT_EQ(first_primitive(scene).uvs[0][0], (Float2{-1, 1}));
    EXPECT_TRUE(is_near(first_primitive(scene).colors[0], {1, 0.2, 0, 1}));
}

TEST(GltfGeometry, SparseValuesReplaceTheBaseOrZeros) {
    GltfWriter file;
    file.view<float>({1, 1, 1, 2, 2, 2, 3, 3, 3});
    file.view<std::uint8_t>({1});
    file.view<float>({7, 8, 9});
    for (const std::string_view base : {R"("bufferView":0,)", ""}) {
        file.accessor(fmt::format(R"({{{}"componentType":5126,"type":"VEC3","count":3,"sparse":{{"count":1,
            "indices":{{"bufferView":1,"componentType":5121}},"values":{{"bufferView":2}}}}}})",
                                  base));
    }
    const Scene scene = file.load_mesh(R"({"attributes":{"POSITION":0},"targets":[{"POSITION":1}]})");
    EXPECT_EQ(first_primitive(scene).positions, (std::vector<Float3>{{1, 1, 1}, {7, 8, 9}, {3, 3, 3}}));
    EXPECT_EQ(first_primitive(scene).targets.at(0).positions, (std::vector<Float3>{{0, 0, 0}, {7, 8, 9}, {0, 0, 0}}));
}

TEST(GltfGeometry, StripsAndFansKeepOneWindingAndPointsAndLinesAreCounted) {
    GltfWriter file;
    file.accessor(std::vector<float>(15), "VEC3");
    std::string primitives(positions_only);
    for (const int mode : {0, 1, 2, 3, 5, 6}) {
        primitives += fmt::format(R"(,{{"attributes":{{"POSITION":0}},"mode":{}}})", mode);
    }
    const Scene scene = file.load_mesh(primitives);
    ASSERT_EQ(scene.meshes[0].primitives.size(), 3U);
    EXPECT_EQ(scene.meshes[0].primitives[0].indices, (Indices{0, 1, 2}));
    EXPECT_EQ(scene.meshes[0].primitives[1].indices, (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
    EXPECT_EQ(scene.meshes[0].primitives[2].indices, (Indices{1, 2, 0, 2, 3, 0, 3, 4, 0}));
    EXPECT_EQ(scene.undrawn_points, 5U);
    EXPECT_EQ(scene.undrawn_lines, 2U + 5U + 4U);
}

TEST(GltfGeometry, APrimitiveCopiesOnlyItsShareOfALongVertexList) {
    GltfWriter file;
    std::vector<float> numbers(300);
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    file.accessor(numbers, "VEC3");
    file.accessor<std::uint8_t>({99, 10, 50}, "SCALAR");
    const Primitive primitive = first_primitive(file.load_mesh(R"({"attributes":{"POSITION":0},"indices":1})"));
    ASSERT_EQ(primitive.positions.size(), 3U);
    EXPECT_EQ(primitive.positions[primitive.indices[0]][0], 297);
    EXPECT_EQ(primitive.positions[primitive.indices[1]][0], 30);
    EXPECT_EQ(primitive.positions[primitive.indices[2]][0], 150);
}

TEST(GltfGeometry, NormalsGetUnitLengthOrFallBackToFlat) {
    GltfWriter file;
    file.triangle();
    file.accessor<float>({0, 3, 4, 0, 0, 0, NAN, 0, 1}, "VEC3");
    const Scene scene = file.load_mesh(R"({"attributes":{"POSITION":0,"NORMAL":1}})");
    EXPECT_EQ(first_primitive(scene).normals, (std::vector<Float3>{{0, 0.6F, 0.8F}, {0, 0, 0}, {0, 0, 0}}));
}

TEST(GltfGeometry, WeightsSumToOneOverAllSetsAndUnusedJointsAreHarmless) {
    GltfWriter file;
    file.triangle();
    file.accessor<std::uint8_t>({1, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4");
    file.accessor<float>({1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0}, "VEC4");
    const Scene scene = file.load(R"("nodes":[{"mesh":0,"skin":0},{},{}],"skins":[{"joints":[1,2]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":1,"WEIGHTS_1":2}}]}])");
    const auto& sets = first_primitive(scene).influences;
    ASSERT_EQ(sets.size(), 2U);
    EXPECT_EQ(sets[1][0].weights, (Float4{0.25F, 0, 0.25F, 0}));
    EXPECT_EQ(sets[1][0].joints, (std::array<std::uint16_t, 4>{1, 0, 0, 0}));
    EXPECT_EQ(sets[0][2].weights, (Float4{1, 0, 0, 0}));
}

TEST(GltfGeometry, MeshoptViewsAreDecodedAndFiltered) {
    const std::vector<float> positions{0, 0, 0, 1.5F, 0, 0, 0, -2.25F, 0};
    const Indices indices{0, 1, 2};
    std::array<std::uint32_t, 9> filtered{};
    meshopt_encodeFilterExp(filtered.data(), 3, 12, 15, positions.data(), meshopt_EncodeExpSeparate);
    std::vector<std::uint8_t> vertices(meshopt_encodeVertexBufferBound(3, 12));
    vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), filtered.data(), 3, 12));
    std::vector<std::uint8_t> triangles(meshopt_encodeIndexBufferBound(3, 3));
    triangles.resize(meshopt_encodeIndexBuffer(triangles.data(), triangles.size(), indices.data(), 3));

    GltfWriter file;
    const auto compression = [](std::size_t offset, std::size_t length, std::string_view members) {
        return fmt::format(R"(,"extensions":{{"EXT_meshopt_compression":{{"buffer":0,"byteOffset":{},"byteLength":{},
            "count":3,{}}}}})",
                           offset, length, members);
    };
    file.view(vertices,
              compression(0, vertices.size(), R"("byteStride":12,"mode":"ATTRIBUTES","filter":"EXPONENTIAL")"));
    file.view(triangles,
              compression((vertices.size() + 3) / 4 * 4, triangles.size(), R"("byteStride":2,"mode":"TRIANGLES")"));
    file.accessor(R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":3})");
    file.accessor(R"({"bufferView":1,"componentType":5123,"type":"SCALAR","count":3})");
    const Scene scene = file.load_mesh(R"({"attributes":{"POSITION":0},"indices":1})");
    EXPECT_EQ(first_primitive(scene).positions, (std::vector<Float3>{{0, 0, 0}, {1.5F, 0, 0}, {0, -2.25F, 0}}));
    EXPECT_EQ(first_primitive(scene).indices, indices);
}

TEST(GltfGeometry, DracoAttributesAreDecodedAndNormalizedAsTheirAccessorSays) {
    const std::array<Float3, 3> corners{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}};
    const std::array<std::uint8_t, 3> color{255, 51, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                      draco::FaceIndex(0), corners[0].data(), corners[1].data(), corners[2].data());
    builder.SetPerFaceAttributeValueForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
                                            draco::FaceIndex(0), color.data());
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    GltfWriter file;
    file.view(*encoded.buffer());
    file.accessor(R"({"componentType":5126,"type":"VEC3","count":3})");
    file.accessor(R"({"componentType":5121,"normalized":true,"type":"VEC3","count":3})");
    const Primitive primitive = first_primitive(file.load_mesh(R"({"attributes":{"POSITION":0,"COLOR_0":1},
        "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"COLOR_0":1}}}})"));
    std::array<Float3, 3> decoded{};
    std::ranges::transform(primitive.indices, decoded.begin(), [&](auto index) { return primitive.positions[index]; });
    std::ranges::rotate(decoded, std::ranges::find(decoded, corners[0]));
    EXPECT_EQ(decoded, corners);
    EXPECT_TRUE(is_near(primitive.colors.at(1), {1, 0.2, 0, 1}));
}

TEST(GltfGeometry, ADracoStreamThatClaimsABillionFacesIsRefusedBeforeDecoding) {
    GltfWriter file;
    file.view(
        std::vector<std::uint8_t>{'D', 'R', 'A', 'C', 'O', 2, 2, 1, 1, 0, 0, 0, 3, 0x80, 0x80, 0x80, 0x80, 4, 0, 0});
    file.accessor(R"({"componentType":5126,"type":"VEC3","count":3})");
    EXPECT_TRUE(refuses("more than the limit", [&] {
        return file.load_mesh(R"({"attributes":{"POSITION":0},
            "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}})");
    }));
}

TEST(GltfGeometry, BadDataIsRefusedWithItsPlace) {
    GltfWriter file;
    file.triangle();
    file.accessor<std::uint16_t>({0, 1, 999}, "SCALAR");
    file.accessor<float>({0, 0, 0, INFINITY, 0, 0, 0, 1, 0}, "VEC3");
    file.accessor(R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":4})");
    file.accessor(R"({"componentType":5126,"type":"VEC3","count":4000000000})");
    file.accessor(R"({"componentType":5126,"type":"VEC3","count":6})");
    file.accessor(R"({"componentType":5126,"type":"VEC3","count":1000000000})");
    const auto refuses_mesh = [&](std::string_view words, std::string_view primitive) {
        return refuses(words, [&] { std::ignore = file.load_mesh(primitive); });
    };
    EXPECT_TRUE(refuses_mesh(R"(meshes[0] ("Hull").primitives[0] has index 999, past its 3 vertices)",
                             R"({"attributes":{"POSITION":0},"indices":1})"));
    EXPECT_TRUE(refuses_mesh("positions is infinite or NaN", R"({"attributes":{"POSITION":2}})"));
    EXPECT_TRUE(refuses_mesh("accessors[3] ends at byte 48", R"({"attributes":{"POSITION":3}})"));
    EXPECT_TRUE(refuses_mesh("the limit of 1073741824", R"({"attributes":{"POSITION":4}})"));
    EXPECT_TRUE(refuses_mesh("NORMAL has 6 elements for 3 positions", R"({"attributes":{"POSITION":0,"NORMAL":5}})"));
    EXPECT_TRUE(refuses_mesh("POSITION needs elements of 3 numbers", R"({"attributes":{"POSITION":1}})"));
    EXPECT_TRUE(refuses_mesh("the limit of 16777216", R"({"attributes":{"POSITION":6}})"));
    EXPECT_TRUE(refuses_mesh("POSITION is index 7, but accessors has 7", R"({"attributes":{"POSITION":7}})"));
}

}  // namespace
}  // namespace dapple
