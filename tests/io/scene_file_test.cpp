#include "io/scene_file/scene_file.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "expectations.h"
#include "scene/pose.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

constexpr double pi = std::numbers::pi;

// One triangle at z = 0 with the material "Paint", which the variant "Night" replaces. It has a light, a camera, and
// two animations that move it 1 m along X or along Y in a second.
constexpr std::string_view model = R"({
  "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"mesh": 0, "children": [1]}, {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]},
                 "KHR_materials_variants": {"variants": [{"name": "Night"}]}},
  "materials": [{"name": "Paint", "pbrMetallicRoughness": {"roughnessFactor": 0.25}}, {"name": "Dark"}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0,
              "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}],
  "animations": [
    {"name": "Slide", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
    {"name": "Rise", "samplers": [{"input": 1, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
                {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "model.bin", "byteLength": 60}]})";
constexpr std::array<float, 15> model_numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};

class SceneFile : public testing::Test {
protected:
    SceneFile() {
        folder.write("parts/model.gltf", model);
        folder.write("parts/model.bin", {reinterpret_cast<const char*>(model_numbers.data()), sizeof model_numbers});
    }

    /// The text begins on line 2.
    Scene read(const std::string& text, const LoadOptions& options = {}) {
        return read_scene_file("version = 1\n" + text, folder / "scene.toml", options);
    }

    void expect_refusal(const std::string& text, std::string_view words, const LoadOptions& options = {}) {
        EXPECT_TRUE(refuses(words, [&] { read(text, options); })) << text.substr(0, 200);
    }

    TemporaryFolder folder;
};

void expect_near(dvec3 got, dvec3 want, double tolerance = 1e-6) {
    EXPECT_LT(distance(got, want), tolerance) << got.x << " " << got.y << " " << got.z;
}

/// world_from_mesh of each drawn mesh.
std::vector<dmat4> placements(const Scene& scene, double time = 0) {
    const Pose pose = pose_at(scene, time);
    std::vector<dmat4> result;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh != none) {
            result.push_back(pose.world_from_node[node]);
        }
    }
    return result;
}

const Material& material_of_mesh(const Scene& scene, std::size_t mesh) {
    return scene.materials.at(scene.meshes.at(mesh).primitives.at(0).material);
}

TEST_F(SceneFile, AnEntryIsScaledThenTurnedAboutXYZThenMoved) {
    const dmat4 placed = placements(
        read(R"(shapes = [{type = "box", scale = [1, 2, 3], rotation = [90, 90, 0], position = [10, 20, 30]}])"))[0];
    // +Y goes to +Z about X, and then to +X about Y.
    expect_near(placed * dvec4(0, 1, 0, 1), {12, 20, 30});
    expect_near(placed * dvec4(1, 0, 0, 1), {10, 20, 29});
}

TEST_F(SceneFile, EveryWayOfTurningCanFaceAlongX) {
    for (const std::string turning : {"rotation = [0, -90, 0]", "quaternion = [0, -1, 0, 1]", "look_at = [5, 0, 0]",
                                      "direction = [0.1, 0, 0]", "matrix = [0,0,1,0, 0,1,0,0, -1,0,0,0, 0,0,0,1]"}) {
        const dmat4 placed = placements(read("[[shapes]]\ntype = 'box'\n" + turning))[0];
        expect_near(-placed[2], {1, 0, 0});
        expect_near(placed[1], {0, 1, 0});
    }
}

TEST_F(SceneFile, RepeatsAndGroupsShareOneMesh) {
    const Scene scene = read(R"(
        groups.ring.shapes = [{type = "sphere", position = [1, 0, 0], repeat = {count = 4, turn = [0, 90, 0]}}]
        instances = [{group = "ring", repeat = [{count = 2, step = [0, 5, 0]}, {count = 3, step = [10, 0, 0]}]},
                     {group = "ring"}])");
    EXPECT_EQ(scene.meshes.size(), 1U);
    const std::vector<dmat4> placed = placements(scene);
    ASSERT_EQ(placed.size(), 28U);
    expect_near(placed[1][3], {0, 0, -1});
    expect_near(placed[23][3], {20, 5, 1});
}

TEST_F(SceneFile, AShapeCanStandOnItsBase) {
    const Scene scene = read(R"(shapes = [{type = "sphere", radius = 2, anchor = "base", position = [0, 1, 0]}])");
    expect_near(posed_bounds(scene, pose_at(scene, 0)).lower, {-2, 1, -2});
}

TEST_F(SceneFile, ASmoothPathPassesItsKeysWithoutAJerkAndStaysOnTarget) {
    const Scene scene = read(R"(
        [[cameras]]
        look_at = [0, 1, 0]
        keys = [{time = 1, position = [4, 0, 0]}, {time = 2, position = [0, 0, 4]}, {time = 5, position = [-4, 2, 0]}])");
    const auto frame = [&](double time) { return to_glm(viewpoint_of(scene, 0, time).world_from_camera); };
    expect_near(frame(0)[3], {4, 0, 0});
    expect_near(frame(1.0001)[3], {4, 0, 0});
    expect_near(frame(2)[3], {0, 0, 4});
    expect_near(frame(9)[3], {-4, 2, 0});
    expect_near(frame(2.0001)[3] - frame(2)[3], frame(2)[3] - frame(1.9999)[3]);
    for (int step = 0; step < 70; ++step) {
        const dmat4 camera = frame(step * 0.0771);
        expect_near(-camera[2], normalize(dvec3(0, 1, 0) - dvec3(camera[3])), 1e-3);
        EXPECT_NEAR(camera[0].y, 0, 1e-4) << "the horizon is level";
    }
    EXPECT_EQ(duration(scene), 5);
}

TEST_F(SceneFile, KeyedAnglesMakeWholeTurnsAndStepsHold) {
    const std::string box = R"(
        [[shapes]]
        type = "box"
        keys = [{time = 0, rotation = [0, 0, 0], scale = 1}, {time = 8, rotation = [0, 720, 0], scale = 9}]
    )";
    expect_near(placements(read(box + "interpolation = 'linear'"), 5)[0][0], {0, 0, -6});
    expect_near(placements(read(box + "interpolation = 'step'"), 5)[0][0], {1, 0, 0});
}

TEST_F(SceneFile, LumensSpreadOverWhatTheLightCovers) {
    const Scene scene = read(R"(lights = [
        {type = "point", lumens = 1000, radius = 0.1, shadows = false},
        {type = "spot", lumens = 1000, inner_angle = 60, outer_angle = 60},
        {type = "spot", lumens = 1000, outer_angle = 90},
        {type = "sun", lux = 5, angular_diameter = 90},
        {type = "rectangle", lumens = 1000, size = [2, 3]}])");
    EXPECT_NEAR(scene.lights[0].intensity, 1000 / (4 * pi), 1e-3);
    EXPECT_FALSE(scene.lights[0].casts_shadows);
    EXPECT_NEAR(scene.lights[1].intensity, 1000 / pi, 1e-3);
    EXPECT_NEAR(scene.lights[2].intensity, 1000 / (2 * pi / 3), 1e-3);
    EXPECT_NEAR(scene.lights[3].angular_diameter, pi / 2, 1e-6);
    EXPECT_NEAR(material_of_mesh(scene, 0).emissive[1], 1000 / (6 * pi), 1e-3);

    const Primitive& quad = scene.meshes[0].primitives[0];
    const auto corner = [&](int index) { return to_glm(quad.positions[quad.indices[index]]); };
    expect_near(cross(corner(1) - corner(0), corner(2) - corner(0)), {0, 0, -6});
}

TEST_F(SceneFile, AFilamentAt2856KelvinIsIlluminantA) {
    const vec3 color = to_glm(read(R"(lights = [{type = "point", candela = 1, kelvin = 2856}])").lights[0].color);
    const dvec3 xyz = dmat3(0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505) * dvec3(color);
    EXPECT_NEAR(xyz.y, 1, 1e-5);
    expect_near(xyz / (xyz.x + xyz.y + xyz.z), {0.4476, 0.4074, 0.1450}, 3e-3);
}

TEST_F(SceneFile, MaterialsTakeSrgbTextAndSensibleDefaults) {
    const Scene scene = read(R"(
        materials.plain = {}
        materials.tinted = {base_color = "#ff8000", alpha = 0.5, emissive = [1, 0.5, 0], nits = 10})");
    EXPECT_EQ(scene.materials[0].base_color, (Float4{0.8F, 0.8F, 0.8F, 1}));
    EXPECT_EQ(scene.materials[0].metallic, 0);
    EXPECT_EQ(scene.materials[0].emissive, (Float3{0, 0, 0}));
    expect_near(to_glm(scene.materials[1].base_color), {1, 0.21586, 0}, 1e-4);
    EXPECT_EQ(scene.materials[1].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(scene.materials[1].emissive, (Float3{10, 5, 0}));
}

TEST_F(SceneFile, AnImageIsLoadedOnceAndLaidWhereItIsPut) {
    write_image(folder / "parts/wood.png", DisplayImage{{1, 1}, {{10, 20, 30, 255}}});
    const Scene scene = read(R"(
        [materials.wood.textures]
        normal = 'parts\Wood.PNG'
        base_color = {file = "parts/wood.png", size = [2, 4], offset = [1, 1], rotation = 90, wrap = ["clamp", "mirror"]})");
    ASSERT_EQ(scene.images.size(), 1U);
    EXPECT_EQ(scene.materials[0].base_color[0], 1);
    const Texture& texture = scene.materials[0].texture(TextureSlot::base_color);
    EXPECT_EQ(texture.wrap_v, Wrap::mirror);
    // Turned to the left, the image's far corner is 2 m above its first and 4 m to the right.
    const auto [a, b, c, d, e, f] = texture.transform;
    expect_near({5 * a - b + c, 5 * d - e + f, 0}, {1, 1, 0});
}

TEST_F(SceneFile, ATilesNormalsLeanTowardItsJointsAndBringTangents) {
    const Scene scene = read(R"(
        patterns.floor = {type = "tiles", size = [1, 1], joint = 0.1, depth = 0.05, joint_color = 0, second_color = 1, resolution = 160}
        shapes = [{type = "plane", material = {pattern = "floor"}}])");
    const Material& material = material_of_mesh(scene, 0);
    const auto texel = [&](TextureSlot slot, int x, int y, int channel) {
        return int{scene.images[material.texture(slot).image].levels[0][4 * (y * 160 + x) + channel]};
    };
    EXPECT_EQ(texel(TextureSlot::base_color, 10, 10, 0), 255);
    EXPECT_EQ(texel(TextureSlot::base_color, 20, 10, 0), 0);
    EXPECT_LT(texel(TextureSlot::normal, 1, 10, 0), 100);
    EXPECT_GT(texel(TextureSlot::normal, 10, 1, 1), 156);
    EXPECT_EQ(material.texture(TextureSlot::normal).transform[0], 0.125F);
    EXPECT_FALSE(scene.meshes[0].primitives[0].tangents.empty());
}

TEST_F(SceneFile, AModelIsSharedUnlessItsMaterialsChange) {
    const Scene scene = read(R"(
        materials.gold = {metallic = 1, roughness = 0.125}
        cameras = [{name = "mine"}]
        models = [{file = "parts/model.gltf"}, {file = "parts/model.gltf", position = [0, 0, 5]},
                  {file = "parts/model.gltf", materials.Paint = {clearcoat = 1}, lights = false, animation = "Rise"},
                  {file = "parts/model.gltf", materials.Paint = "gold", cameras = false, animation = false}])");
    ASSERT_EQ(scene.meshes.size(), 3U);
    EXPECT_EQ(material_of_mesh(scene, 0).clearcoat, 0);
    EXPECT_EQ(material_of_mesh(scene, 1).clearcoat, 1);
    EXPECT_EQ(material_of_mesh(scene, 1).roughness, 0.25F);
    EXPECT_EQ(material_of_mesh(scene, 2).roughness, 0.125F);
    EXPECT_EQ(std::ranges::count_if(scene.nodes, [](const Node& node) { return node.light != none; }), 3);
    EXPECT_EQ(camera_nodes(scene).size(), 4U);
    EXPECT_EQ(scene.nodes[camera_nodes(scene)[0]].name, "mine");

    const std::vector<dmat4> placed = placements(scene, 1);
    expect_near(placed[0][3], {1, 0, 0});
    expect_near(placed[1][3], {1, 0, 5});
    expect_near(placed[2][3], {0, 1, 0});
    expect_near(placed[3][3], {0, 0, 0});
}

TEST_F(SceneFile, OptionsReachTheModelsThatDoNotChooseForThemselves) {
    const Scene scene = read(R"(models = [{file = "parts/model.gltf"}, {file = "parts/model.gltf", animation = 0}])",
                             {.animation = "Rise", .variant = "Night"});
    expect_near(placements(scene, 1)[0][3], {0, 1, 0});
    expect_near(placements(scene, 1)[1][3], {1, 0, 0});
    EXPECT_EQ(material_of_mesh(scene, 0).name, "Dark");
    expect_refusal("", "there is no variant \"Night\"", {.variant = "Night"});
}

TEST_F(SceneFile, TheEnvironmentAndSettingsAreRead) {
    const Scene scene = read(R"(
        environment = {type = "sky", sun_elevation = 30, sun_azimuth = 90}
        [settings]
        camera.exposure = -0.5
        "camera.auto_exposure" = false
        seed = 2000000000)");
    expect_near(to_glm(scene.environment->toward_sun), {std::sqrt(0.75), 0.5, 0});
    EXPECT_EQ(scene.settings,
              (decltype(scene.settings){
                  {"camera.exposure", "-0.5"}, {"camera.auto_exposure", "false"}, {"seed", "2000000000"}}));

    write_image(folder / "sky.pfm", RadianceImage{{2, 1}, {{1, 2, 3, 1}, {4, 5, 6, 1}}});
    const Scene mapped = read(R"(environment = {type = "map", file = "sky.pfm", rotation = 180})");
    EXPECT_EQ(mapped.environment->map.pixels[1][2], 6);
    EXPECT_NEAR(mapped.environment->rotation, pi, 1e-6);
}

TEST_F(SceneFile, AMisspellingNamesItsLineAndTheNearestKey) {
    expect_refusal("[[shapes]]\ntype = 'sphere'\nradus = 1",
                   "line 4: 'radus' is not a key of this 'shapes' table; the nearest is 'radius'");
    expect_refusal("[[shapes]]\ntpye = 'sphere'",
                   "line 3: 'tpye' is not a key of this 'shapes' table; the nearest is 'type'");
    expect_refusal("[[lights]]\ntype = 'point'\nlumen = 5", "the nearest is 'lumens'");
    expect_refusal("\n[material.red]", "line 3: 'material' is not a key of a scene file; the nearest is 'materials'");
    expect_refusal("[materials.red]\ncolour = 1", "the nearest is 'base_color'");
    expect_refusal("[settings]\ncamera.exposur = 1",
                   "line 3: there is no setting 'camera.exposur'; the nearest is 'camera.exposure'");
    expect_refusal("materials.brass = {}\nshapes = [{type = 'box', material = 'bras'}]",
                   "line 3: 'material' names the material 'bras', which is not defined; the nearest is 'brass'");
    expect_refusal("models = [{file = 'parts/model.gltf', materials.paint = {}}]", "the nearest is 'Paint'");
}

TEST_F(SceneFile, ABadValueNamesItsLineAndWhatWasExpected) {
    expect_refusal("materials.a.roughness = 2", "line 2: 'roughness' must be a number from 0 to 1, not 2");
    expect_refusal("materials.a.base_color = [255, 0, 0]", "from 0 to 1, not 255");
    expect_refusal("cameras = [{position = [0, nan, 0]}]", "not nan");
    expect_refusal("cameras = [{position = [0, 0]}]", "must be a list of 3, not a list of 2");
    expect_refusal("cameras = [{look_at = [0, 0, 0]}]", "no direction to face");
    expect_refusal("cameras = [{keys = [{time = 1}, {time = 1}]}]", "must be later");
    expect_refusal("[shapes]", "as in [[shapes]]");
    expect_refusal("lights = [{type = 'point'}]", "needs 'candela' or 'lumens'");
    expect_refusal("lights = [{type = 'point', candela = 1, lumens = 1}]", "cannot be given together");
    expect_refusal("models = [{file = 'absent.glb'}]", "absent.glb");
    expect_refusal("\n\nbroken = = 1", "line 4");
    EXPECT_THROW(read_scene_file("version = 2", "later.toml", {}), Error);
    EXPECT_THROW(read_scene_file("", "empty.toml", {}), Error);
}

TEST_F(SceneFile, WhatIsPastALimitIsRefusedBeforeItIsMade) {
    expect_refusal("cameras = [{repeat = [{count = 3000}, {count = 1000000}]}]", "limit of 4000000 nodes");
    expect_refusal("groups.a.instances = [{group = 'a'}]\ninstances = [{group = 'a'}]", "inside itself");
    std::string groups = "instances = [{group = '0'}]\n";
    std::string dotted = "a";
    for (int level = 0; level < 20000; ++level) {
        groups += level < 20 ? fmt::format("groups.{}.instances = [{{group = '{}'}}]\n", level, level + 1) : "";
        dotted += ".1";
    }
    expect_refusal(groups, "deeper than the limit of 16");
    expect_refusal(dotted + " = 1", "limit of 256 dots");
    expect_refusal("a = " + std::string(20000, '['), "depth");
}

}  // namespace
}  // namespace dapple
