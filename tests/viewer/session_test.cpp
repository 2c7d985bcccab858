// Editing, undoing, saving and reloading, without a window.
#include "session/session.h"

#include "cli/shot.h"
#include "expectations.h"
#include "session/console.h"
#include "session/files.h"
#include "session/nodes.h"
#include "temporary_folder.h"
#include "test_device.h"
#include "viewer/room.h"

namespace dapple::viewer {
namespace {

constexpr std::string_view lamps = R"(
[[lights]]
name = "lamp"
type = "spot"
candela = 10
position = [0, 3, 0]

[[lights]]
type = "rectangle"
nits = 5
position = [0, 4, 0]

[[shapes]]
type = "sphere"
segments = 8
material = { specular = 0 }
position = [0, 0, -9]
repeat = { count = 3, step = [2, 0, 0] }
)";

class Viewing : public testing::Test {
protected:
    void start(std::string_view text, cli::ShotOptions options = {}) {
        options.scene.file = folder.write("room.toml", text);
        open(options);
    }

    void open(const cli::ShotOptions& options) {
        session.reset();
        session = std::make_unique<Session>(renderer, messages, options, load_with_options(options));
    }

    /// The first that has this in its label.
    [[nodiscard]] static Index node_called(const Scene& scene, std::string_view name, int skipped = 0) {
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            if (label_of(scene, node).contains(name) && skipped-- == 0) {
                return node;
            }
        }
        throw Error(fmt::format("no node is called {}", name));
    }

    void move(std::string_view name, const Double3& to, int skipped = 0) {
        session->document.apply(TransformChange{node_called(session->scene(), name, skipped), NodeTransform{to}});
    }

    [[nodiscard]] Double3 position_of(std::string_view name, int skipped = 0) const {
        return session->scene().nodes[node_called(session->scene(), name, skipped)].translation;
    }

    void edit_material_of(std::string_view name, const std::function<void(Material&)>& edit) {
        const Index index = materials_of(session->scene(), node_called(session->scene(), name)).front();
        Material material = session->scene().materials[index];
        edit(material);
        session->document.apply(MaterialChange{index, material});
    }

    /// As the viewer's loop does: one look sees the change, and the next that it is complete.
    void rewrite(std::string_view name, std::string_view text) {
        const auto time = std::filesystem::last_write_time(folder / name);
        std::filesystem::last_write_time(folder.write(name, text), time + std::chrono::seconds(1));
        session->check_files();
        session->check_files();
        session->finish_loading();
    }

    [[nodiscard]] std::string last_message() const { return messages.recent().back().text; }

    TemporaryFolder folder;
    Messages messages;
    Renderer renderer{test_device_options()};
    std::unique_ptr<Session> session;
    const std::string room = std::string(room_scene);
    const std::string lit_room = room + std::string(lamps);
};

constexpr std::string_view meadow = R"(version = 1
terrain = { size = 64, height = 1, resolution = 33 }
species.stone = { type = "rock", scatter = [{ per_hectare = 100 }, { per_hectare = 200 }] }
templates.camp = { radius = 5, place = [{ position = [10, 0, 10] }] }
cameras = [{ position = [0, 30, 0], rotation = [-90, 0, 0] }]
)";

TEST_F(Viewing, APlacementRuleIsChangedUndoneAndSaved) {
    start(meadow);
    const PlacementRule original = session->scene().landscape->rules.at(1);
    PlacementRule rule = original;
    rule.density = 0.0731F;
    rule.spacing = 0.3F;
    rule.scale = {0.25F, 3};
    session->document.apply(RuleChange{1, rule});
    session->document.undo();
    EXPECT_EQ(session->scene().landscape->rules[1], original);
    session->document.redo();
    EXPECT_TRUE(refuses("density", [&] { session->document.apply(RuleChange{1, {.species = 0, .density = -1}}); }));

    session->save(folder / "denser.toml");
    const EditableScene saved = load_editable_scene(folder / "denser.toml");
    EXPECT_EQ(saved.scene.landscape->rules, session->scene().landscape->rules);
    EXPECT_EQ(saved.scene.landscape->rules[1], rule);
    EXPECT_EQ(saved.edits.landscape->rules[1], original);
}

TEST_F(Viewing, AClickOnTheGroundSelectsTheLevelTemplateThere) {
    start(meadow);
    session->select(SurfaceHit{.point = {12, 0, 13}});
    ASSERT_EQ(session->selection.node, node_called(session->scene(), "camp"));
    EXPECT_EQ(session->selection.box.extent(), dvec3(10, 0, 10));
    move("camp", {-10, 0, 0});
    session->select(SurfaceHit{.point = {12, 0, 13}});
    EXPECT_EQ(session->selection.node, none);
}

TEST_F(Viewing, AStrikeBreaksWhatCanBreakWithACrackAndStartsTime) {
    start(room + "[destruction]\nbreakables = [{ object = 'cube', pieces = 4 }]");
    session->playback.playing = false;
    session->strike({3, 0, 3});
    EXPECT_TRUE(last_message().starts_with("Nothing there can break"));
    EXPECT_TRUE(!session->playback.playing && session->started_sounds.empty());
    session->strike({0, 0.5, 0.5});
    EXPECT_TRUE(session->playback.playing);
    EXPECT_EQ(session->started_sounds.size(), 1U);
}

TEST_F(Viewing, TimeRunsWithoutAnAnimationOnceThereIsWeather) {
    start(room);
    EXPECT_FALSE(session->has_time());
    run_line(*session, "weather.rain=0.5");
    run_line(*session, "play");
    session->advance(1e4);
    EXPECT_EQ(session->playback.time, 1e4);
}

TEST_F(Viewing, ADragIsOneStepOfUndoAndUndoingAllOfItLeavesNothingUnsaved) {
    start(room);
    move("cube", {1, 0, 0});
    move("cube", {2, 0, 0});
    session->document.end_gesture();
    move("cube", {3, 0, 0});
    edit_material_of("cube", [](Material& material) { material.roughness = 0.125F; });

    session->document.undo();
    EXPECT_EQ(session->scene().materials[0].roughness, 0.5F);
    session->document.undo();
    EXPECT_EQ(position_of("cube"), Double3({2, 0, 0}));
    session->document.undo();
    EXPECT_EQ(position_of("cube"), Double3({0, 0.5, 0}));
    EXPECT_FALSE(session->document.can_undo());
    EXPECT_FALSE(session->document.has_unsaved_edits());

    session->document.redo();
    EXPECT_EQ(position_of("cube"), Double3({2, 0, 0}));
    EXPECT_TRUE(session->document.has_unsaved_edits());
    move("floor", {0, -1, 0});
    EXPECT_FALSE(session->document.can_redo());
}

TEST_F(Viewing, ABadValueChangesNothingAndLeavesNoStep) {
    start(room);
    EXPECT_TRUE(refuses("roughness", [&] { edit_material_of("cube", [](Material& some) { some.roughness = 2; }); }));
    EXPECT_EQ(session->scene().materials[0].roughness, 0.5F);
    EXPECT_FALSE(session->document.can_undo());
    EXPECT_FALSE(session->document.has_unsaved_edits());
}

TEST_F(Viewing, ADroppedMapLightsTheSceneIsSavedAndCanBeUndone) {
    start(room);
    write_image(folder / "map.pfm", RadianceImage{{2, 1}, {{1, 2, 3, 1}, {4, 5, 6, 1}}});
    session->open(folder / "map.pfm");
    session->document.apply(SkyChange{renderer.environment().toward_sun, 3, 0.7F});
    session->save(folder / "saved.toml");
    const Environment saved = *load_scene(folder / "saved.toml").environment;
    EXPECT_TRUE(is_near(saved.map.pixels.at(1), {4, 5, 6}));
    EXPECT_EQ(saved.intensity, 3);
    EXPECT_EQ(saved.rotation, 0.7F);

    session->document.undo();
    session->document.undo();
    EXPECT_EQ(renderer.environment().type, EnvironmentType::constant);
    EXPECT_EQ(renderer.environment().intensity, 1);
}

TEST_F(Viewing, TheSavedFileRendersThePictureThatWasOnScreen) {
    start(room);
    run_line(*session, "mode=reference");
    run_line(*session, "reference.samples = 4");
    run_line(*session, "camera.exposure=-1");
    const auto picture = [&](const Frame& frame, const Settings& settings) {
        renderer.render(frame, settings);
        return renderer.display().pixels;
    };
    const auto unedited = picture(session->take_frame({24, 16}), session->settings());
    move("cube", {0.7, 0.9, 0.1});
    edit_material_of("floor", [](Material& material) { material.base_color = {0.1F, 0.6F, 0.3F, 1}; });
    session->document.apply(SkyChange{renderer.environment().toward_sun, 1.7F, 0});
    session->steer().orbit({0.05, 0.1});
    const auto on_screen = picture(session->take_frame({24, 16}), session->settings());
    EXPECT_NE(on_screen, unedited);

    std::filesystem::create_directory(folder / "elsewhere");
    session->save(folder / "elsewhere/saved.toml");
    EXPECT_FALSE(session->document.has_unsaved_edits());
    EXPECT_EQ(text_in(folder / "room.toml"), room);
    session.reset();
    const auto saved = std::make_shared<const Scene>(load_scene(folder / "elsewhere/saved.toml"));
    const Settings settings = cli::resolve_settings({}, *saved);
    renderer.set_scene(saved, settings);
    EXPECT_EQ(picture({{24, 16}, viewpoint_of(*saved, camera_nodes(*saved).front(), 0)}, settings), on_screen);
}

TEST_F(Viewing, EveryEditableValueComesBackExactlyAndAgainAfterASecondSave) {
    start(lit_room);
    const auto change_all = [](Material& material) {
        for (const MaterialProperty& property : material_properties()) {
            if (const auto* number = std::get_if<float Material::*>(&property.member)) {
                material.** number = std::max(property.least, 0.0F) + 1 / 3.0F;
            } else if (const auto* color = std::get_if<Float3 Material::*>(&property.member)) {
                material.** color = {0.1F, 1 / 3.0F, 0.7F};
            } else {
                material.*std::get<bool Material::*>(property.member) = true;
            }
        }
        material.base_color = {0.1F, 0.2F, 0.3F, 0.4F};
    };
    edit_material_of("sphere", change_all);
    edit_material_of("rectangle", [](Material& material) { material.emissive = {1, 20, 300}; });
    const Light lamp{.type = LightType::spot,
                     .color = {1, 0.3F, 0.1F},
                     .intensity = 1 / 7.0F,
                     .range = 9,
                     .radius = 0.1F,
                     .inner_cone = 0.123F,
                     .outer_cone = 0.456F,
                     .casts_shadows = false};
    session->document.apply(LightChange{0, lamp});
    move("sphere", {1 / 3.0, 1e-9, -1e8}, 1);
    session->save(folder / "saved.toml");
    open({.scene = {folder / "saved.toml"}});
    move("cube", {5, 5, 5});
    session->save(session->default_save_file());
    ASSERT_FALSE(session->question);

    const Scene saved = load_scene(folder / "saved.toml");
    Material expected;
    change_all(expected);
    const Material& material = saved.materials[materials_of(saved, node_called(saved, "sphere")).front()];
    for (const MaterialProperty& property : material_properties()) {
        std::visit([&](auto member) { EXPECT_EQ(material.*member, expected.*member) << property.key; },
                   property.member);
    }
    EXPECT_EQ(material.base_color, expected.base_color);
    EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(saved.materials[materials_of(saved, node_called(saved, "rectangle")).front()].emissive,
              Float3({1, 20, 300}));
    const auto values = [](const Light& some) {
        return std::tie(some.color, some.intensity, some.range, some.radius, some.inner_cone, some.outer_cone,
                        some.casts_shadows);
    };
    EXPECT_EQ(values(saved.lights[0]), values(lamp));
    EXPECT_EQ(saved.nodes[node_called(saved, "sphere", 0)].translation, Double3({0, 0, -9}));
    EXPECT_EQ(saved.nodes[node_called(saved, "sphere", 1)].translation, Double3({1 / 3.0, 1e-9, -1e8}));
    EXPECT_EQ(saved.nodes[node_called(saved, "cube")].translation, Double3({5, 5, 5}));
    EXPECT_EQ(saved.cameras.size(), 2);
}

TEST_F(Viewing, TheSavedViewIsFollowedThroughAReloadAndCannotBeEdited) {
    start(room);
    session->save(folder / "saved.toml");
    open({.scene = {folder / "saved.toml"}});
    run_line(*session, "select saved view");
    EXPECT_EQ(session->selection.node, none);
    std::string moved = room;
    rewrite("room.toml", moved.replace(moved.find("0.5, 5]"), 6, "0.5, 9"));
    session->advance(0);
    EXPECT_EQ(session->viewpoint().world_from_camera[14], 9);
}

TEST_F(Viewing, ANameStaysTextInTheSavedFile) {
    start(room + R"(
[[shapes]]
name = "odd \"\n[settings]\\ é"
type = "box"
material = "red")");
    move("odd", {1, 2, 3});
    session->save(folder / "saved.toml");
    EXPECT_EQ(load_scene(folder / "saved.toml").nodes[node_called(session->scene(), "odd")].translation,
              Double3({1, 2, 3}));
}

TEST_F(Viewing, AModelKeepsItsDefaultSkyWhenAnEditMakesItGlow) {
    folder.write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    open({.scene = {folder / "one.obj"}});
    const Environment before = renderer.environment();
    ASSERT_EQ(before.type, EnvironmentType::sky);
    const Index index = session->scene().meshes[0].primitives[0].material;
    Material glowing = session->scene().materials[index];
    glowing.emissive = {50, 50, 50};
    session->document.apply(MaterialChange{index, glowing});
    const Environment on_screen = renderer.environment();
    session->save(session->default_save_file());
    const Environment saved = load_scene(folder / "one.edited.toml").environment.value();
    EXPECT_EQ(saved.type, on_screen.type);
    EXPECT_EQ(saved.intensity, on_screen.intensity);
}

TEST_F(Viewing, NoFileIsReplacedWithoutAYes) {
    start(room);
    move("cube", {1, 0, 0});
    std::filesystem::create_symlink("room.toml", folder / "link.toml");
    EXPECT_TRUE(refuses("build on that file", [&] { session->save(folder / "link.toml"); }));
    EXPECT_TRUE(refuses("ends in .toml", [&] { session->save(folder / "room.png"); }));
    EXPECT_TRUE(refuses("cannot write", [&] { session->save(folder / "no folder/saved.toml"); }));
    EXPECT_TRUE(session->document.has_unsaved_edits());

    folder.write("room.edited.toml", "mine");
    EXPECT_EQ(session->default_save_file(), folder / "room.edited-2.toml");
    session->save(folder / "room.edited.toml");
    session->answer(std::nullopt);
    EXPECT_EQ(text_in(folder / "room.edited.toml"), "mine");
    session->save(folder / "room.edited.toml");
    session->answer(0);
    const std::string saved = text_in(folder / "room.edited.toml");
    EXPECT_TRUE(saved.starts_with("version = 1\nextends = \"room.toml\"\n")) << saved;

    rewrite("room.edited.toml", saved + "# a note\n");
    session->save(session->default_save_file());
    EXPECT_TRUE(session->question.value().text.contains("comments"));

    folder.write("shot.png", "mine");
    session->ask_for_screenshot(folder / "shot.png");
    EXPECT_FALSE(session->wanted_screenshot);
}

TEST_F(Viewing, UnsavedEditsAreNotLostByQuittingOrOpening) {
    start(room);
    move("cube", {1, 0, 0});
    session->ask_to_quit();
    session->answer(std::nullopt);
    EXPECT_FALSE(session->wants_to_quit);

    session->open(folder.write("other.toml", lit_room));
    session->answer(0);
    session->finish_loading();
    EXPECT_EQ(session->scene().lights.size(), 1);
    EXPECT_EQ(load_scene(folder / "room.edited.toml").nodes[1].translation, Double3({1, 0, 0}));

    move("cube", {2, 0, 0});
    session->rescue_edits();
    const Scene rescued = load_scene(folder / "other.unsaved.toml");
    EXPECT_EQ(rescued.nodes[node_called(rescued, "cube")].translation, Double3({2, 0, 0}));
}

TEST_F(Viewing, ABrokenFileKeepsTheOldSceneAndShowsWhyUntilItIsMended) {
    start(room);
    session->steer().orbit({0.1, 0});
    session->set("gi.rays", "3");
    const Matrix4 camera = session->viewpoint().world_from_camera;
    rewrite("room.toml", room + "sise = 1\n");
    EXPECT_TRUE(session->file_problem.contains("line 19: 'sise'")) << session->file_problem;
    EXPECT_EQ(session->scene().nodes.size(), 3);

    rewrite("room.toml", lit_room);
    EXPECT_EQ(session->file_problem, "");
    EXPECT_EQ(session->scene().lights.size(), 1);
    EXPECT_EQ(session->viewpoint().world_from_camera, camera);
    EXPECT_EQ(session->settings().gi_rays, 3);
}

TEST_F(Viewing, AChangeToAModelThatTheSceneNamesReloadsIt) {
    folder.write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    start(room + "[[models]]\nfile = \"one.obj\"\n");
    rewrite("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n");
    EXPECT_EQ(session->scene().meshes.back().primitives[0].indices.size(), 6);
}

TEST_F(Viewing, UnsavedEditsFollowTheirObjectsThroughAReloadOrStopIt) {
    start(lit_room);
    move("sphere", {7, 7, 7}, 2);
    edit_material_of("rectangle", [](Material& material) { material.emissive = {9, 9, 9}; });
    const std::string more = room + "[[shapes]]\ntype = \"box\"\nmaterial = \"red\"\n" + std::string(lamps);
    rewrite("room.toml", more);
    EXPECT_EQ(session->file_problem, "");
    EXPECT_EQ(position_of("box"), Double3({0, 0, 0}));
    EXPECT_EQ(position_of("sphere", 2), Double3({7, 7, 7}));
    const Scene& scene = session->scene();
    EXPECT_EQ(scene.materials[materials_of(scene, node_called(scene, "rectangle")).front()].emissive[0], 9);
    EXPECT_TRUE(session->document.has_unsaved_edits());
    EXPECT_EQ(session->default_save_file(), folder / "room.edited.toml");

    rewrite("room.toml", room);
    EXPECT_TRUE(session->file_problem.starts_with("an unsaved edit no longer fits: 'node' expects 3 nodes"))
        << session->file_problem;
    EXPECT_EQ(position_of("sphere", 2), Double3({7, 7, 7}));
    session->revert();
    session->answer(0);
    session->finish_loading();
    EXPECT_EQ(session->scene().nodes.size(), 3);
}

TEST_F(Viewing, AFileOfEditsThatChangesUnderUnsavedEditsIsNeitherTakenNorReplaced) {
    start(room);
    session->save(folder / "saved.toml");
    move("cube", {1, 0, 0});
    const std::string theirs =
        text_in(folder / "saved.toml") + "[[edits.nodes]]\nnode = \"floor\"\nscale = [2, 2, 2]\n";
    rewrite("saved.toml", theirs);
    EXPECT_TRUE(session->file_problem.contains("changed on disk"));
    EXPECT_EQ(position_of("cube"), Double3({1, 0, 0}));
    session->save(session->default_save_file());
    EXPECT_TRUE(session->question);
    EXPECT_EQ(text_in(folder / "saved.toml"), theirs);
}

TEST_F(Viewing, AWrongFileOfEditsIsRefusedWithItsLine) {
    folder.write("room.toml", lit_room);
    for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string_view>>{
             {"extends = \"edits.toml\"", "extends another file itself"},
             {"extends = \"gone.toml\"", "does not exist"},
             {"extends = \"room.toml\"\nshapes = []", "line 3: 'shapes' is not a key"},
             {"extends = \"room.toml\"\nedits.nodes = [{ node = \"cub\" }]", "expects 1 node called 'cub'"},
             {"extends = \"room.toml\"\nedits.lights = [{ node = \"cube\" }]", "holds no light"},
             {"extends = \"room.toml\"\nedits.materials = [{ node = \"lamp\" }]", "holds no mesh"},
             {"extends = \"room.toml\"\nedits.materials = [{ name = \"red\", rougness = 1 }]",
              "nearest is 'roughness'"},
             {"extends = \"room.toml\"\nedits.lights = [{ node = \"lamp\", inner_angle = 80 }]", "inner cone"},
             {"extends = \"room.toml\"\nview.camera = \"cube\"", "holds no camera"},
         }) {
        EXPECT_TRUE(refuses(words, [&] { load_scene(folder.write("edits.toml", "version = 1\n" + text)); })) << text;
    }
}

TEST_F(Viewing, PlaybackLoopsAndCarriesTheCameraUntilTheUserSteers) {
    start(R"(version = 1
cameras = [{ interpolation = "linear", keys = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [4, 0, 0] }] }]
shapes = [{ type = "box" }])");
    session->take_frame({4, 4});
    session->advance(1.5);
    EXPECT_NEAR(session->viewpoint().world_from_camera[12], 3, 1e-9);
    EXPECT_FALSE(session->take_frame({4, 4}).cut);
    session->advance(1);
    EXPECT_NEAR(session->viewpoint().world_from_camera[12], 1, 1e-9);
    EXPECT_TRUE(session->take_frame({4, 4}).cut);
    session->steer();
    session->advance(1);
    EXPECT_NEAR(session->viewpoint().world_from_camera[12], 1, 1e-9);
}

TEST_F(Viewing, TheConsoleSetsShowsCompletesAndRefuses) {
    start(room);
    run_line(*session, " gi.rays=4 ");
    EXPECT_EQ(session->settings().gi_rays, 4);
    run_line(*session, "seed");
    EXPECT_EQ(last_message(), "seed=7");
    run_line(*session, "gi.rays=99");
    EXPECT_TRUE(last_message().contains("from 1 to 8"));
    run_line(*session, "gi.ray=1");
    EXPECT_TRUE(last_message().contains("the nearest is 'gi.rays'"));
    run_line(*session, "preset");
    EXPECT_EQ(last_message(), "expected: preset NAME");
    run_line(*session, "preset quality");
    EXPECT_EQ(session->settings().gi_rays, preset("quality").gi_rays);
    EXPECT_EQ(session->settings().seed, 7);
    EXPECT_EQ(completions("mode=ref"), std::vector<std::string>{"mode=reference"});
}

}  // namespace
}  // namespace dapple::viewer
