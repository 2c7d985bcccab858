// The built program, run as a user runs it.
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "dapple/image.h"
#include "io/bytes.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

// A panel that glows with a radiance of 2 fills the view until it jumps away after one second, and shows a sky of 0.5.
constexpr std::string_view panel_scene = R"(version = 1
environment = { type = "constant", radiance = 0.5 }
settings = { seed = 7, textures.budget = 64 }
cameras = [{ name = "front" }, { name = "back", rotation = [0, 180, 0] }]

[[lights]]
type = "rectangle"
nits = 2
size = [10, 10]
direction = [0, 0, 1]
interpolation = "step"
keys = [{ time = 0, position = [0, 0, -1] }, { time = 1, position = [0, 100, -1] }]
)";

constexpr std::string_view tiny = "--size 8x6 --device cpu --mode reference --samples 2";

std::string text_of(const std::filesystem::path& file) {
    return std::string(as_text(read_file(file)));
}

struct Outcome {
    int status = 0;
    std::string output;
    std::string errors;
};

class CommandLine : public testing::Test {
protected:
    CommandLine() { folder.write("panel.toml", panel_scene); }

    /// Runs in the folder. The arguments, and what goes before the program, are shell text.
    Outcome run(const std::string& arguments, std::string_view before = "") {
        const TemporaryFolder streams;
        const std::string command =
            fmt::format("cd '{0}' && {1} '{2}' {3} >'{4}/output' 2>'{4}/errors'", folder.path().string(), before,
                        DAPPLE_PROGRAM, arguments, streams.path().string());
        const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text_of(streams / "output"), text_of(streams / "errors")};
    }

    void expect_failure(const std::string& arguments, int status, std::string_view words) {
        const std::set<std::string> before = files();
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_TRUE(outcome.errors.contains(words)) << outcome.errors;
        EXPECT_EQ(outcome.output, "");
        EXPECT_EQ(files(), before) << arguments;
    }

    Float4 centre_of(std::string_view name) {
        const RadianceImage image = read_radiance_image(folder / name);
        return image.pixels[image.size.height / 2 * image.size.width + image.size.width / 2];
    }

    Float4 rendered(std::string_view options) {
        const Outcome outcome = run(fmt::format("render panel.toml -o still.exr {} {}", tiny, options));
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return centre_of("still.exr");
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
            names.insert(entry.path().lexically_relative(folder.path()).string());
        }
        return names;
    }

    TemporaryFolder folder;
};

TEST_F(CommandLine, AWrongCommandLineGivesStatus2) {
    expect_failure("", 2, "subcommand");
    expect_failure("paint", 2, "paint");
    expect_failure("render panel.toml", 2, "--output");
    expect_failure("render panel.toml -o a.tiff", 2, ".png");
    const std::string render = "render panel.toml -o a.png ";
    expect_failure(render + "--size 0x5", 2, "--size");
    expect_failure(render + "--size 16385x5", 2, "16384");
    expect_failure(render + "--size 5x5x5", 2, "WIDTHxHEIGHT");
    expect_failure(render + "--frames 0:2", 2, "a####.png");
    expect_failure(render + "--frames 2:0", 2, "in order");
    expect_failure(render + "--frames 0:0 --time 1", 2, "excludes");
    expect_failure(render + "--time nan", 2, "--time");
    expect_failure(render + "--set sede=1", 2, "the nearest is 'seed'");
    expect_failure(render + "--samples 0", 2, "--samples");
    expect_failure(render + "--preset ultra", 2, "balanced");
    expect_failure(render + "--device fastest", 2, "--device");
    expect_failure(render + "--environment 1,-1,1", 2, "negative");
    expect_failure(render + "--look-from 1,2,3", 2, "--look-at");
    expect_failure(render + "--look-from 1,2,3 --look-at 1,2,3", 2, "same point");
}

TEST_F(CommandLine, BadInputGivesStatus1AndKeepsTheEarlierOutput) {
    folder.write("a.png", "earlier");
    folder.write("bad.toml", "version = 1\n[[camras]]");
    expect_failure("render absent.glb -o a.png", 1, "absent.glb");
    expect_failure("render bad.toml -o a.png", 1, "bad.toml: line 2");
    expect_failure("render panel.toml -o a.png --environment absent.hdr", 1, "absent.hdr");
    expect_failure("render panel.toml -o a.png --camera side", 1, "0 'front', 1 'back'");
    expect_failure("render panel.toml -o a.png --device 99", 1, "99");
    EXPECT_EQ(text_of(folder / "a.png"), "earlier");
}

TEST_F(CommandLine, ABadOutputIsRefusedBeforeTheSceneIsOpened) {
    std::filesystem::create_directory(folder / "taken.png");
    folder.write("sky.exr", "precious");
    expect_failure("render absent.glb -o nowhere/a.png", 1, "there is no folder nowhere");
    expect_failure("render absent.glb -o taken.png", 1, "not a file");
    expect_failure("render absent.glb -o sky.exr --environment ./sky.exr", 2, "replace the environment map");
    expect_failure("bench absent.glb -o panel.toml", 1, "cannot make the folder");
}

TEST_F(CommandLine, OptionsChooseWhatIsSeen) {
    EXPECT_NEAR(rendered("")[0], 2, 0.01);
    EXPECT_NEAR(rendered("--time 1.5 --environment-intensity 3")[0], 1.5, 0.01);
    EXPECT_NEAR(rendered("--camera back --environment 1,2,3")[2], 3, 0.01);
    EXPECT_NEAR(rendered("--camera 1 --background 4,0,0")[0], 4, 0.01);
    EXPECT_EQ(rendered("--camera 1 --background transparent")[3], 0);
    EXPECT_NEAR(rendered("--look-from -20,0,0 --look-at -20,0,-1")[0], 0.5, 0.01);
}

TEST_F(CommandLine, AnEnvironmentTurnsCounterClockwiseFromAbove) {
    // Only the half of the map toward +X shines. A quarter turn takes +X to -Z.
    RadianceImage map{{8, 1}, std::vector<Float4>(8, {0, 0, 0, 1})};
    std::fill_n(map.pixels.begin() + 2, 4, Float4{1, 1, 1, 1});
    write_image(folder / "east.exr", map);
    EXPECT_NEAR(rendered("--time 2 --environment east.exr --environment-rotation 90")[0], 1, 0.01);
    EXPECT_NEAR(rendered("--time 2 --environment east.exr --environment-rotation -90")[0], 0, 0.01);
}

TEST_F(CommandLine, ASequenceHasOneFileForEachFrameAndNoOthers) {
    std::filesystem::create_directory(folder / "C#");
    const Outcome outcome = run(fmt::format("render panel.toml -o 'C#/f_###.pfm' --frames 9:11 --fps 10.5 {}", tiny));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(files(), (std::set<std::string>{"panel.toml", "C#", "C#/f_009.pfm", "C#/f_010.pfm", "C#/f_011.pfm"}));
    EXPECT_NEAR(centre_of("C#/f_010.pfm")[0], 2, 0.01);
    EXPECT_NEAR(centre_of("C#/f_011.pfm")[0], 0.5, 0.01);
    EXPECT_EQ(outcome.output, "");
    EXPECT_FALSE(outcome.errors.contains('\r')) << "a log gets no progress bar";
}

TEST_F(CommandLine, AFrameThatCannotBeWrittenFailsTheRunAndLeavesNoPartOfItself) {
    std::filesystem::create_directory(folder / "1.png");
    const Outcome outcome = run(fmt::format("render panel.toml -o '#.png' --frames 0:1 {}", tiny));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.errors.contains("cannot write 1.png")) << outcome.errors;
    EXPECT_EQ(files(), (std::set<std::string>{"panel.toml", "0.png", "1.png"}));
}

TEST_F(CommandLine, ItNeedsNoEnvironmentVariableAndNamesTheDeviceThatItTook) {
    const Outcome outcome = run("render panel.toml -o a.pfm --size 8x6 --mode reference --samples 1", "env -i");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_TRUE(outcome.errors.contains("Device: ")) << outcome.errors;
    EXPECT_TRUE(run("devices").output.contains("embree"));
}

TEST_F(CommandLine, ItSaysWhenPointsAreNotDrawn) {
    folder.write("points.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "accessors": [{"componentType": 5126, "count": 5, "type": "VEC3"}]})");
    const Outcome outcome = run(fmt::format("render points.gltf -o a.png {}", tiny));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(outcome.errors.contains("5 points and 0 lines are not drawn")) << outcome.errors;
    EXPECT_TRUE(run("info points.gltf").output.contains("points not drawn    5"));
}

TEST_F(CommandLine, BenchRecordsEachFrameUnderThePresetThenTheSceneThenTheOptions) {
    const Outcome outcome = run(
        "bench panel.toml -o results --size 16x12 --device cpu --settle 1 --frames 3:5 --seed 9 --preset low-memory");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_TRUE(outcome.output.contains("wall clock") && outcome.output.contains("embree")) << outcome.output;

    const std::string frames = text_of(folder / "results/frames.csv");
    EXPECT_EQ(std::ranges::count(frames, '\n'), 4);
    EXPECT_TRUE(frames.contains("\n3,0.1,")) << frames;
    const auto summary = nlohmann::json::parse(text_of(folder / "results/summary.json"));
    EXPECT_EQ(summary["settings"]["textures.budget"], "64");
    EXPECT_EQ(summary["settings"]["seed"], "9");
    EXPECT_GT(summary["median_all_passes_ms"], 0);
    EXPECT_GT(summary["rays_per_second"]["embree"]["camera"], 0);
}

TEST_F(CommandLine, TheCourtyardRendersTheSamePictureTwice) {
    for (const std::string_view name : {"first.png", "second.png"}) {
        const Outcome outcome = run(fmt::format(
            "render '{}/examples/courtyard.toml' -o {} --size 32x18 --settle 2 --device cpu", DAPPLE_SOURCES, name));
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
    }
    EXPECT_EQ(text_of(folder / "first.png"), text_of(folder / "second.png"));
}

TEST_F(CommandLine, TheSettingsPageIsCurrent) {
    EXPECT_EQ(run("settings --markdown").output, text_of(DAPPLE_SOURCES "/docs/settings.md")) << "run ./dev format";
}

TEST_F(CommandLine, CompareMeasuresTwoPicturesAndDrawsTheirError) {
    const auto write_even = [&](std::string_view name, Size size, float radiance) {
        write_image(folder / name,
                    RadianceImage{size, std::vector(size.area(), Float4{radiance, radiance, radiance, 1})});
    };
    write_even("bright.exr", {12, 6}, 2);
    write_even("dim.pfm", {12, 6}, 1);
    write_even("small.pfm", {2, 2}, 1);
    const Outcome outcome = run("compare bright.exr dim.pfm --json --covered -o map.png");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_NEAR(nlohmann::json::parse(outcome.output).at("light_error").get<double>(), 2 * 1.18 / 1.36 - 1, 1e-4);
    EXPECT_TRUE(run("compare map.png map.png").output.contains("120.00 dB"));

    expect_failure("compare small.pfm dim.pfm -o other.png", 1, "differ in size: 2x2 and 12x6");
    expect_failure("compare dim.pfm missing.exr", 1, "missing.exr");
    expect_failure("compare dim.pfm dim.pfm -o map.exr", 2, ".png or .jpg");
}

TEST_F(CommandLine, TheCamerasOptionsAimItAndARadianceFileHoldsNoMotionBlur) {
    const std::string circling = "--look-from 0,0,0.5 --look-at 0,0,0 --turntable 0.5";
    EXPECT_FLOAT_EQ(rendered(circling + " --time 0.25")[0], 0.5F);
    EXPECT_FLOAT_EQ(rendered(circling + " --time 0.5")[0], 2);
    EXPECT_FLOAT_EQ(rendered("--shift 50,0")[0], 0.5F);
    EXPECT_FLOAT_EQ(rendered("--panorama")[0], 2);
    EXPECT_FLOAT_EQ(read_radiance_image(folder / "still.exr").pixels[0][0], 0.5F);
    EXPECT_FLOAT_EQ(rendered("--time 1 --set camera.reference_shutter=true")[0], 0.5F);
    expect_failure("render panel.toml -o out.png --panorama --fov 30", 2, "--panorama");
}

}  // namespace
}  // namespace dapple
