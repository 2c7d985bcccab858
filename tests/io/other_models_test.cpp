#include "io/gltf_writer.h"
#include "scene/pose.h"

namespace dapple {
namespace {

WorldBounds bounds_at(const Scene& scene, double time) {
    return posed_bounds(scene, pose_at(scene, time));
}

class OtherModels : public testing::Test {
protected:
    // A square, in a material that has these statements.
    [[nodiscard]] Scene load_obj(std::string_view statements) const {
        folder.write("old paint.mtl", fmt::format("\xEF\xBB\xBFnewmtl paint\r\n{}\r\n", statements));
        return load_scene(
            folder.write("SQUARE.OBJ",
                         "\xEF\xBB\xBFmtllib Old Paint.MTL\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\n"
                         "vt 0 0.25\r\nvt 1 0.25\r\nvt 1 1\r\nvt 0 1\r\nusemtl paint\r\nf 1/1 2/2 3/3 4/4\r\n"));
    }

    void copy_image(std::string_view name, std::string_view to) const {
        folder.write(to, as_text(read_file(test_data(name))));
    }

    TemporaryFolder folder;
    Messages messages;
};

TEST_F(OtherModels, APlyFileThatClaimsMoreThanItHoldsIsRefusedAtOnce) {
    const auto file = folder.write("cut.ply",
                                   "ply\nformat ascii 1.0\nelement vertex 300000000\nproperty float x\n"
                                   "property float y\nproperty float z\nend_header\n0 0 0\n");
    EXPECT_TRUE(refuses("claims 300000000 of the element 'vertex'", [&] { load_scene(file); }));
}

TEST_F(OtherModels, ObjPolygonsBecomeTrianglesWithVRunningDown) {
    const Scene scene = load_obj("Kd 0.5 0.25 0\nKs 0 0 0\nKe 17 12 4\nNs 250\nd 0.5");
    const Material& material = scene.materials.at(first_primitive(scene).material);
    EXPECT_EQ(first_primitive(scene).indices.size(), 6U);
    EXPECT_EQ(first_primitive(scene).uvs[0].at(0), (Float2{0, 0.75F}));
    EXPECT_EQ(material.base_color, (Float4{0.5F, 0.25F, 0, 0.5F}));
    EXPECT_EQ(material.emissive, (Float3{17, 12, 4}));
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_TRUE(is_near(Float3{material.roughness, material.metallic, material.specular}, {0.5, 0, 0}));
    EXPECT_EQ(messages.text, "");
}

TEST_F(OtherModels, MtlMirrorsAndGlassAreRecognised) {
    const Material mirror = load_obj("Kd 0.01 0.01 0.01\nKs 0.9 0.8 0.7\nNs 1000\nillum 5").materials.at(0);
    EXPECT_TRUE(is_near(Float3{mirror.metallic, mirror.roughness, mirror.base_color[2]}, {1, 0, 0.7}));
    const Material glass = load_obj("Ni 1.33\nd 0.1\nillum 7").materials.at(0);
    EXPECT_TRUE(is_near(Float3{glass.transmission, glass.ior, glass.base_color[3]}, {1, 1.33, 1}));
    EXPECT_EQ(load_obj("illum 4").materials.at(0).transmission, 0);
}

TEST_F(OtherModels, SeparateMapsAreFoundAndPackedAsInGltf) {
    copy_image("runs.tga", "textures/Wood.TGA");
    copy_image("grey.png", "grey.png");
    copy_image("24_bit.bmp", "maps/normals.bmp");
    const Scene scene = load_obj(
        "Kd 0 0 0\nmap_Kd C:\\Users\\someone\\wood.tga\nmap_d grey.png\nmap_Pr grey.png\nmap_bump maps\\normals.bmp");
    const Material& material = scene.materials.at(0);
    const auto texels = [&](TextureSlot slot) { return scene.images.at(material.texture(slot).image).levels[0]; };
    EXPECT_EQ(material.base_color, (Float4{1, 1, 1, 1}));
    EXPECT_TRUE(is_near(texels(TextureSlot::base_color), {200, 100, 50, 200}));
    EXPECT_TRUE(is_near(texels(TextureSlot::metallic_roughness), {255, 200, 255, 255}));
    EXPECT_TRUE(is_near(texels(TextureSlot::normal), {200, 100, 50}));
    EXPECT_TRUE(is_near(first_primitive(scene).tangents.at(0), {1, 0, 0, 1}));
    EXPECT_EQ(load_obj("bump grey.png").materials.at(0).texture(TextureSlot::normal).image, none);
}

TEST_F(OtherModels, AMissingImageOrMaterialFileIsNamedInAWarning) {
    EXPECT_EQ(load_obj("Kd 1 0 0\nmap_Kd absent.png").materials.at(0).base_color, (Float4{1, 0, 0, 1}));
    EXPECT_TRUE(messages.text.contains("SQUARE.OBJ: there is no file absent.png")) << messages.text;
    load_scene(folder.write("bare.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    EXPECT_TRUE(messages.text.contains("bare.obj: there is no file absent.mtl")) << messages.text;
}

TEST_F(OtherModels, StlIsInMillimetresWithZUp) {
    const Scene scene = load_scene(folder.write("part.stl",
                                                "solid part\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\n"
                                                "vertex 10 -20 0\nvertex 0 0 30\nendloop\nendfacet\nendsolid part\n"));
    EXPECT_TRUE(is_near(bounds_at(scene, 0).upper, {0.01, 0.03, 0.02}, 1e-9));
}

TEST_F(OtherModels, PlyColoursAreSrgbAndACloudIsCounted) {
    constexpr std::string_view header =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n";
    constexpr std::string_view faces = "element face 1\nproperty list uchar int vertex_indices\n";
    constexpr std::string_view vertices = "end_header\n0 0 0 255 188 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n";
    const Scene scan = load_scene(folder.write("scan.ply", fmt::format("{}{}{}3 0 1 2\n", header, faces, vertices)));
    EXPECT_TRUE(is_near(first_primitive(scan).colors.at(0), {1, 0.503, 0, 1}, 1e-3));
    EXPECT_EQ(scan.materials.at(0).base_color, (Float4{1, 1, 1, 1}));
    EXPECT_EQ(load_scene(folder.write("cloud.ply", fmt::format("{}{}", header, vertices))).undrawn_points, 3U);
    EXPECT_TRUE(refuses("bad.ply: it cannot be read", [&] {
        load_scene(folder.write("bad.ply", fmt::format("{}{}{}3 0 1 99999\n", header, faces, vertices)));
    }));
}

TEST_F(OtherModels, ColladaKeepsItsUnitAndUpAxis) {
    const Scene scene = load_scene(folder.write("inches.dae", R"(<?xml version="1.0"?>
        <COLLADA version="1.4.1"><asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="sail"><mesh>
          <source id="points"><float_array id="numbers" count="9">0 0 0 10 0 0 0 0 100</float_array>
            <technique_common><accessor source="#numbers" count="3" stride="3">
              <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
            </accessor></technique_common></source>
          <vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="all"><node id="mast"><instance_geometry url="#sail"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#all"/></scene></COLLADA>)"));
    EXPECT_TRUE(is_near(bounds_at(scene, 0).upper, {0.254, 2.54, 0}));
}

// Exported from Blender in centimetres with Z up. A triangle, 1 m wide and 2 m tall, stands on a bone. Over one second
// a shape key makes it 3 m tall and the bone tips it toward the camera, whose lens is as long as its 2:1 sensor is
// wide.
TEST_F(OtherModels, FbxKeepsItsUnitAxesSkinMorphCameraAndMaterial) {
    const Scene scene = load_scene(test_data("flag_z_up.fbx"));
    EXPECT_NEAR(duration(scene), 1, 1e-6);
    EXPECT_TRUE(is_near(bounds_at(scene, 0).upper, {1, 2, 0}));
    EXPECT_TRUE(is_near(bounds_at(scene, 1).upper, {1, 0, 3}));

    const Viewpoint view = viewpoint_of(scene, camera_nodes(scene).at(0), 0);
    EXPECT_TRUE(is_near(view.world_from_camera, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 5, 1}));
    EXPECT_NEAR(view.camera.vertical_fov, 2 * std::atan(0.25), 1e-5);

    const Material& material = scene.materials.at(0);
    EXPECT_TRUE(is_near(Float3{material.base_color[1], material.metallic, material.roughness}, {0.4, 0.75, 0.25}));
}

}  // namespace
}  // namespace dapple
