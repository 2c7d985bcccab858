#include <gtest/gtest.h>

#include <random>

#include "base/log.h"
#include "io/scene_file/scene_file.h"
#include "scene/pose.h"

namespace dapple {
namespace {

// Every kind of entry, small enough to be read thousands of times.
constexpr std::string_view sample = R"(version = 1
environment = { type = "sky", sun_elevation = 30, intensity = 2 }
settings.camera.exposure = 1
patterns.wall = { type = "bricks", size = [1, 2], joint = 1, depth = 1, resolution = 8 }
patterns.sea = { type = "ripples", size = [1, 2], resolution = 8 }
materials.wall = { pattern = "wall", base_color = "#c08040", ior = 2, nits = 5, kelvin = 3000 }
instances = [{ group = "yard", scale = 2, repeat = { count = 2, step = [1, 0, 0], turn = [0, 9, 0] } }]
lights = [
  { type = "spot", lumens = 9, inner_angle = 10, outer_angle = 20, direction = [0, 1, 0] },
  { type = "rectangle", lumens = 9, size = [1, 2], quaternion = [0, 0, 0, 1] },
]
[[cameras]]
fov = 50
look_at = [0, 1, 0]
keys = [{ time = 0, position = [1, 2, 3] }, { time = 1, position = [3, 2, 1] }]
[groups.yard]
shapes = [
  { type = "box", size = [3, 2, 3], bevel = 1, material = "wall", anchor = "base" },
  { type = "torus", radius = 2, tube_radius = 1, segments = 4, flat = true, material = "wall" },
  { type = "arch", size = [4, 4, 1], opening = [2, 3], segments = 4 },
  { type = "lathe", profile = [[0, 0], [1, 1], [0, 2]], rounding = 1, segments = 3 },
  { type = "extrusion", outline = [[0, 0], [2, 0], [1, 1], [2, 2], [0, 2]], depth = 1 },
  { type = "tube", path = [[0, 0, 0], [0, 1, 0], [1, 1, 0]], end_radius = 1, segments = 3 },
  { type = "foliage", leaves = 5, keys = [{ time = 0, rotation = [0, 0, 0] }, { time = 1, rotation = [0, 9, 0] }] },
]
)";

/// Whether it was read. A scene must pose to finite numbers, and a refusal must name the line.
bool reads_or_names_a_line(const std::string& text) {
    try {
        const Scene scene = read_scene_file(text, "changed.toml", {});
        for (const dmat4& world_from_node : pose_at(scene, 0.5).world_from_node) {
            EXPECT_TRUE(std::isfinite(determinant(world_from_node))) << text;
        }
        return true;
    } catch (const Error& error) {
        const std::string_view message = error.what();
        EXPECT_TRUE(message.starts_with("changed.toml: line ") || message.contains("'version'")) << message << text;
        return false;
    }
}

TEST(SceneFileProperty, AnyNumberCanBeReplacedByAnExtremeOne) {
    ASSERT_TRUE(reads_or_names_a_line(std::string(sample)));
    constexpr std::string_view digits = "0123456789";
    for (std::size_t start = sample.find_first_of(digits); start != std::string_view::npos;) {
        const std::size_t end = sample.find_first_not_of(digits, start);
        for (const std::string_view value : {"0", "-1", "1e-9", "1e-300", "1e9", "1e300", "inf", "nan", "[]", "'a'"}) {
            reads_or_names_a_line(std::string(sample).replace(start, end - start, value));
        }
        start = sample.find_first_of(digits, end);
    }
}

TEST(SceneFileProperty, DamagedTextIsReadOrRefusedByLine) {
    constexpr std::string_view inserted = "[]{}=,.\"'#\n\\ -0e\xff";
    std::mt19937 random(1);
    int read = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text(sample);
        for (int change = 0; change <= trial % 3 && !text.empty(); ++change) {
            const std::size_t position = random() % text.size();
            const std::size_t removed = trial % 50 == 0 ? text.size() : random() % 3;
            const std::size_t added = random() % 3;
            text.replace(position, removed, added, inserted[random() % inserted.size()]);
        }
        read += reads_or_names_a_line(text) ? 1 : 0;
    }
    EXPECT_GT(read, 100);
    EXPECT_LT(read, 2000);
}

TEST(SceneFileProperty, WindowsLineEndsAndAByteOrderMarkChangeNothing) {
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : sample) {
        text += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    EXPECT_EQ(pose_at(read_scene_file(text, "windows.toml", {}), 0.5).world_from_node,
              pose_at(read_scene_file(sample, "plain.toml", {}), 0.5).world_from_node);
}

}  // namespace
}  // namespace dapple
