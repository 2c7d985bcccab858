#include "io/gltf_writer.h"
#include "scene/pose.h"

namespace dapple {
namespace {

constexpr std::string_view painted = R"({"attributes":{"POSITION":0},"material":0})";
constexpr std::string_view mesh = R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";

class Gltf : public testing::Test {
protected:
    Gltf() { file.triangle(); }

    [[nodiscard]] Scene load_material(std::string_view material, std::string_view uri = "palette.png") const {
        return file.load_mesh(painted, fmt::format(R"(,"materials":[{}],"images":[{{"uri":"{}"}}],
            "samplers":[{{"wrapS":33071,"wrapT":33648,"magFilter":9728}}],"textures":[{{"source":0,"sampler":0}}])",
                                                   material, uri));
    }

    [[nodiscard]] Size size_of_image(std::string_view uri) const {
        return load_material(R"({"emissiveTexture":{"index":0}})", uri).images.at(0).size;
    }

    testing::AssertionResult refuses_members(std::string_view words, std::string_view members) const {
        return refuses(words, [&] { std::ignore = file.load(members); });
    }

    GltfWriter file;
};

TEST_F(Gltf, OnlyTheChosenSceneIsLoadedParentsFirst) {
    const std::string members = fmt::format(R"({},"scene":1,"scenes":[{{"name":"Day","nodes":[2]}},{{"nodes":[1]}}],
        "nodes":[{{"name":"child","mesh":0}},{{"name":"parent","children":[0]}},
                 {{"name":"lamp","extensions":{{"KHR_lights_punctual":{{"light":0}}}}}}],
        "extensions":{{"KHR_lights_punctual":{{"lights":[
            {{"type":"spot","intensity":5,"range":9,"spot":{{"innerConeAngle":0.25,"outerConeAngle":0.5}}}}]}}}})",
                                            mesh);
    const Scene usual = file.load(members);
    ASSERT_EQ(usual.nodes.size(), 2U);
    EXPECT_EQ(usual.nodes[1].name, "child");
    EXPECT_EQ(usual.nodes[1].parent, 0);
    EXPECT_TRUE(usual.lights.empty());

    const Scene day = file.load(members, {.scene = "Day"});
    const Light& light = day.lights.at(day.nodes.at(0).light);
    EXPECT_TRUE(day.meshes.empty());
    EXPECT_EQ(light.type, LightType::spot);
    EXPECT_EQ((Float4{light.intensity, light.range, light.inner_cone, light.outer_cone}), (Float4{5, 9, 0.25F, 0.5F}));
    EXPECT_TRUE(refuses(R"(no scene "Night"; the file has 0 "Day")",
                        [&] { std::ignore = file.load(members, {.scene = "Night"}); }));
}

TEST_F(Gltf, AHierarchyMayBeDeeperThanAnyCallStack) {
    constexpr int depth = 100000;
    std::string nodes;
    for (int node = 0; node < depth; ++node) {
        nodes += fmt::format(R"({{"translation":[1,0,0],"children":[{}]}},)", node + 1);
    }
    const Scene scene = file.load(fmt::format(R"({},"nodes":[{}{{"mesh":0}}])", mesh, nodes));
    EXPECT_EQ(posed_bounds(scene, pose_at(scene, 0)).lower.x, depth);
}

TEST_F(Gltf, CamerasComeInTheFilesOrder) {
    const Scene scene = file.load(R"("nodes":[{"camera":1},{"camera":0}],"cameras":[
        {"type":"orthographic","orthographic":{"xmag":3,"ymag":2,"znear":0.5,"zfar":9}},
        {"type":"perspective","perspective":{"yfov":1.25,"znear":0.1}}])");
    ASSERT_EQ(camera_nodes(scene), (std::vector<Index>{1, 0}));
    const Camera first = viewpoint_of(scene, 1, 0).camera;
    EXPECT_EQ(first.projection, Projection::orthographic);
    EXPECT_EQ(first.half_height, 2);
    EXPECT_EQ(first.near, 0.5);
    EXPECT_EQ(viewpoint_of(scene, 0, 0).camera.vertical_fov, 1.25);
}

TEST_F(Gltf, InstancesAreScaledThenTurnedThenMoved) {
    file.accessor<float>({0, 0, 0, 10, 0, 0}, "VEC3");
    file.accessor<std::int8_t>({0, 0, 0, 127, 0, 0, 90, 90}, "VEC4", R"(,"normalized":true)");
    file.accessor<float>({1, 1, 1, 2, 3, 1}, "VEC3");
    const Scene scene = file.load(fmt::format(R"({},"nodes":[{{"mesh":0,"extensions":{{"EXT_mesh_gpu_instancing":
        {{"attributes":{{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}}}}}}}])",
                                              mesh));
    EXPECT_TRUE(is_near(to_glm(scene.nodes[0].instances.at(1)) * dvec4(1, 1, 0, 1), {7, 2, 0}));
}

TEST_F(Gltf, TheFirstOrTheChosenAnimationPlaysEvenOnANodeWithAMatrix) {
    file.accessor<float>({0, 2}, "SCALAR");
    file.accessor<float>({1, 1, 1, 5, 5, 5}, "VEC3");
    const std::string_view members = R"("nodes":[{"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 7,0,0,1]}],"animations":[
        {"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}],"samplers":[{"input":1,"output":2}]},
        {"name":"Hop","channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}],
         "samplers":[{"input":1,"output":2,"interpolation":"STEP"}]}])";
    EXPECT_TRUE(is_near(pose_at(file.load(members), 1).world_from_node[0] * dvec4(1), {10, 3, 3}));
    EXPECT_TRUE(is_near(pose_at(file.load(members, {.animation = "Hop"}), 1).world_from_node[0] * dvec4(1), {2, 2, 2}));
}

TEST_F(Gltf, AJointOutsideTheSceneStillMovesItsVertices) {
    file.accessor(std::vector<std::uint8_t>(12), "VEC4");
    file.accessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
    file.accessor<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}, "MAT4");
    const Scene scene = file.load(R"("scenes":[{"nodes":[0]}],"skins":[{"joints":[1],"inverseBindMatrices":3}],
        "nodes":[{"mesh":0,"skin":0,"translation":[100,0,0]},{"translation":[0,5,0],"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])");
    const WorldBounds bounds = posed_bounds(scene, pose_at(scene, 0));
    EXPECT_TRUE(is_near(bounds.lower, {0, 4, 0}));
    EXPECT_TRUE(is_near(bounds.upper, {1, 5, 0}));
}

TEST_F(Gltf, AVariantReplacesTheMaterialAndUnusedImagesAreNotRead) {
    constexpr std::string_view primitive = R"({"attributes":{"POSITION":0},"material":0,
        "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}}})";
    constexpr std::string_view members = R"(,"images":[{"uri":"absent.png"}],"textures":[{"source":0}],
        "materials":[{"name":"wool","occlusionTexture":{"index":0}},{"name":"silk"},{"normalTexture":{"index":0}}],
        "extensions":{"KHR_materials_variants":{"variants":[{"name":"Winter"},{"name":"Summer"}]}})";
    EXPECT_EQ(file.load_mesh(primitive, members).materials.at(0).name, "wool");
    EXPECT_EQ(file.load_mesh(primitive, members, {.variant = "0"}).materials.at(0).name, "wool");
    EXPECT_EQ(file.load_mesh(primitive, members, {.variant = "Summer"}).materials.at(0).name, "silk");
}

TEST_F(Gltf, EveryMaterialExtensionReachesItsField) {
    const Material material = load_material(R"({"alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,
        "emissiveFactor":[1,0.5,0],"pbrMetallicRoughness":{"metallicFactor":0.125,"roughnessFactor":7},"extensions":{
        "KHR_materials_emissive_strength":{"emissiveStrength":8},"KHR_materials_ior":{"ior":1.75},
        "KHR_materials_specular":{"specularFactor":0.1,"specularColorFactor":[2,1,0]},
        "KHR_materials_transmission":{"transmissionFactor":0.2},"KHR_materials_dispersion":{"dispersion":3},
        "KHR_materials_volume":{"thicknessFactor":1,"attenuationDistance":4,"attenuationColor":[0.3,1,1]},
        "KHR_materials_clearcoat":{"clearcoatFactor":0.4,"clearcoatRoughnessFactor":0.5},
        "KHR_materials_sheen":{"sheenColorFactor":[0.6,0,0],"sheenRoughnessFactor":0.7},
        "KHR_materials_anisotropy":{"anisotropyStrength":0.8,"anisotropyRotation":-2},
        "KHR_materials_iridescence":{"iridescenceFactor":0.9,"iridescenceIor":1.25,"iridescenceThicknessMaximum":500},
        "KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.15,
            "diffuseTransmissionColorFactor":[0.35,1,1]}}})")
                                  .materials.at(0);
    EXPECT_TRUE(material.double_sided && material.solid && material.alpha_mode == AlphaMode::mask);
    EXPECT_EQ(material.emissive, (Float3{8, 4, 0}));
    EXPECT_TRUE(is_near(std::array{material.alpha_cutoff, material.metallic, material.roughness, material.ior,
                                   material.specular, material.specular_color[0], material.transmission,
                                   material.dispersion, material.attenuation_distance, material.attenuation_color[0]},
                        {0.25, 0.125, 1, 1.75, 0.1, 2, 0.2, 3, 4, 0.3}));
    EXPECT_TRUE(is_near(std::array{material.clearcoat, material.clearcoat_roughness, material.sheen_color[0],
                                   material.sheen_roughness, material.anisotropy, material.anisotropy_rotation,
                                   material.iridescence, material.iridescence_ior, material.iridescence_thickness[1],
                                   material.diffuse_transmission, material.diffuse_transmission_color[0]},
                        {0.4, 0.5, 0.6, 0.7, 0.8, -2, 0.9, 1.25, 500, 0.15, 0.35}));
}

TEST_F(Gltf, SpecularGlossinessReplacesItsFallback) {
    const Material material = load_material(R"({"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,1]},"extensions":{
        "KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0.5,1,1,1],"glossinessFactor":0.75,
            "specularGlossinessTexture":{"index":0}}}})")
                                  .materials.at(0);
    EXPECT_TRUE(material.specular_glossiness);
    EXPECT_EQ((Float3{material.base_color[0], material.roughness, material.metallic}), (Float3{0.5F, 0.25F, 0}));
    EXPECT_EQ(material.texture(TextureSlot::specular_color).image, 0);
}

TEST_F(Gltf, ATextureKeepsItsSamplerAndIsScaledThenTurnedThenOffset) {
    const Texture texture = load_material(R"({"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.25],"texCoord":1}}}})")
                                .materials.at(0)
                                .texture(TextureSlot::emissive);
    EXPECT_TRUE(texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror && texture.nearest);
    EXPECT_EQ(texture.uv_set, 1U);
    // A quarter turn counter-clockwise sends +u, to the right, up the image: to -v.
    EXPECT_TRUE(is_near(texture.transform, {0, 0.25, 0, -0.5, 0, 1}));
}

TEST_F(Gltf, AHighUvSetMovesIntoASlotAndGivesTheTangents) {
    file.accessor<float>({0, 0, 0, 1, 1, 0}, "VEC2");
    const Scene scene = file.load_mesh(
        R"({"attributes":{"POSITION":0,"TEXCOORD_3":1},"material":0})",
        R"(,"materials":[{"normalTexture":{"index":0,"texCoord":3}}],"textures":[{"source":0}],"images":[{"uri":"grey.png"}])");
    const std::uint32_t slot = scene.materials[0].texture(TextureSlot::normal).uv_set;
    EXPECT_EQ(first_primitive(scene).uvs.at(slot), (std::vector<Float2>{{0, 0}, {0, 1}, {1, 0}}));
    EXPECT_TRUE(is_near(first_primitive(scene).tangents.at(0), {0, 1, 0, 1}));
}

TEST_F(Gltf, FilesAreFoundHoweverTheirNamesAreWritten) {
    const TemporaryFolder folder;
    file.folder = folder.path();
    for (const std::string_view name : {"maps/old oak ❤.png", "100%.png", "a%20b.png"}) {
        folder.write(name, as_text(read_file(test_data("palette.png"))));
    }
    for (const std::string_view uri : {"maps/old%20oak%20%E2%9D%A4.png", "maps/old oak ❤.png",
                                       R"(.\\Maps\\OLD oak ❤.PNG)", "100%.png", "100%25.png", "a%20b.png"}) {
        EXPECT_EQ(size_of_image(uri), (Size{16, 16})) << uri;
    }
    EXPECT_TRUE(refuses("images[0].uri: there is no file", [&] { std::ignore = size_of_image("absent.png"); }));
    EXPECT_TRUE(refuses("nothing is fetched", [&] { std::ignore = size_of_image("https://example.invalid/a.png"); }));
}

TEST_F(Gltf, TextMayHaveAByteOrderMarkCarriageReturnsAndAnUpperCaseName) {
    const TemporaryFolder folder;
    const Scene scene =
        load_scene(folder.write("MODEL.GLTF", fmt::format("\xEF\xBB\xBF{{\r\n{},{}}}\r\n", mesh,
                                                          R"("asset":{"version":"2.0"},"nodes":[{"mesh":0}],
        "buffers":[{"uri":"data:application/octet-stream;base64,AQIDBAUGBwj/","byteLength":9}],
        "bufferViews":[{"buffer":0,"byteLength":9}],
        "accessors":[{"bufferView":0,"componentType":5121,"type":"VEC3","count":3}])")));
    EXPECT_EQ(first_primitive(scene).positions, (std::vector<Float3>{{1, 2, 3}, {4, 5, 6}, {7, 8, 255}}));
}

TEST_F(Gltf, BadStructureIsRefusedWithItsCause) {
    EXPECT_TRUE(refuses_members("EXT_unheard_of", R"("extensionsRequired":["EXT_unheard_of"])"));
    EXPECT_TRUE(
        refuses_members("its own ancestor", R"("scenes":[{"nodes":[0]}],"nodes":[{"children":[1]},{"children":[0]}])"));
    EXPECT_TRUE(
        refuses_members("nodes[2] has more than one parent", R"("nodes":[{"children":[2]},{"children":[2]},{}])"));
    EXPECT_TRUE(
        refuses_members(R"(nodes[0] ("Arm").scale must have 3 numbers)", R"("nodes":[{"name":"Arm","scale":[1]}])"));
    EXPECT_TRUE(refuses_members("the limit of 256", R"("extras":)" + std::string(300, '[') + std::string(300, ']')));
}

TEST_F(Gltf, BadFilesAreRefusedByName) {
    const TemporaryFolder folder;
    std::vector<std::uint8_t> glb = file.glb(mesh);
    glb.pop_back();
    EXPECT_TRUE(refuses("short.glb: it is truncated", [&] { load_scene(folder.write("short.glb", as_text(glb))); }));
    const auto refuses_text = [&](std::string_view words, std::string_view text) {
        return refuses(words, [&] { load_scene(folder.write("model.gltf", text)); });
    };
    EXPECT_TRUE(refuses_text("model.gltf: it is not valid JSON", R"({"asset":)"));
    EXPECT_TRUE(refuses_text("it holds no JSON text", ""));
    EXPECT_TRUE(refuses_text("it holds no JSON text", {"glTF\2\0\0\0\14\0\0\0", 12}));
    EXPECT_TRUE(refuses_text("version 1.0", R"({"asset":{"version":"1.0"}})"));
    EXPECT_TRUE(refuses_text("version 2.1", R"({"asset":{"version":"2.1","minVersion":"2.1"}})"));
    EXPECT_TRUE(refuses_text("git lfs pull", "version https://git-lfs.github.com/spec/v1\n"));
    EXPECT_TRUE(refuses(".gltf, .glb, .obj", [&] { load_scene(folder.write("model.blend", "BLENDER")); }));
}

}  // namespace
}  // namespace dapple
