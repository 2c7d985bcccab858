// The built program in a real window, on an X server of its own, worked by mouse and keyboard.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

#include "io/image/texture.h"
#include "session/files.h"
#include "session/messages.h"
#include "session/nodes.h"
#include "temporary_folder.h"
#include "viewer/process.h"
#include "viewer/room.h"

namespace dapple::viewer {
namespace {

using Color = std::array<int, 3>;

bool is_red(Color color) {
    return color[0] > 120 && color[1] < 40 && color[2] < 40;
}

/// The sky has a radiance of 1, and a stop less shows it as sRGB 188.
bool is_grey(Color color, int level) {
    return std::ranges::all_of(color, [&](int channel) { return std::abs(channel - level) <= 2; });
}

class RealWindow : public testing::Test {
protected:
    void start(std::string_view more = "", const std::string& variable = "UNUSED=") {
        folder.write("room.toml", fmt::format("{}{}", room_scene, more));
        server.emplace(std::vector<std::string>{XVFB, "-displayfd", "1", "-screen", "0", "640x400x24", "-fbdir", ".",
                                                "-nolisten", "tcp", "-noreset", "-nocursor"},
                       folder / "server.log", "");
        await("the X server", [&] { return !(display = last_number_in("server.log")).empty(); });
        display.insert(0, ":");
        program.emplace(std::vector<std::string>{variable, DAPPLE_PROGRAM, "view", "room.toml", "--size", "420x260",
                                                 "--device", "cpu"},
                        folder / "viewer.log", display);
        await("the window", [&] {
            xdotool({"search", "--onlyvisible", "--name", "room.toml - Dapple"});
            return !(window = last_number_in("xdotool.log")).empty();
        });
        xdotool({"windowmove", window, "0", "0", "windowfocus", "--sync", window});
    }

    /// The deadline only ends a run that hangs.
    void await(std::string_view what, const std::function<bool()>& condition) {
        for (const Clock::time_point start = Clock::now(); !condition();) {
            if (seconds_since(start) > 300 || server->has_ended() ||
                (program && program->has_ended() && !condition())) {
                throw Error(fmt::format("waited in vain for {}\n{}{}", what, log(), text_in(folder / "server.log")));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    }

    /// The last line that is nothing but a number.
    [[nodiscard]] std::string last_number_in(std::string_view name) const {
        std::istringstream lines(text_in(folder / name));
        std::string number;
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            number = !line.empty() && line.find_first_not_of("0123456789") == std::string::npos ? line : number;
        }
        return number;
    }

    void xdotool(std::vector<std::string> words) {
        words.insert(words.begin(), XDOTOOL);
        Process(words, folder / "xdotool.log", display).wait();
    }

    void drag(int from_x, int from_y, int to_x, int to_y, int button) {
        xdotool({"mousemove", std::to_string(from_x), std::to_string(from_y), "mousedown", std::to_string(button),
                 "mousemove", std::to_string(to_x), std::to_string(to_y), "mouseup", std::to_string(button)});
    }

    /// Returns when the viewer has given the answer.
    void type(const std::string& line, std::string_view answer) {
        const std::size_t before = log().size();
        xdotool({"key", "F2", "type", "--delay", "0", line});
        xdotool({"key", "Return", "F2"});
        await(answer, [&] { return log().substr(before).contains(answer); });
    }

    [[nodiscard]] std::string log() const { return text_in(folder / "viewer.log"); }

    /// As the X server shows it. Xvfb keeps its screen as an XWD file, whose header is big-endian.
    [[nodiscard]] Color on_screen(int x, int y) const {
        const std::vector<std::uint8_t> file = read_file(folder / "Xvfb_screen0");
        const auto field = [&](int index) {
            std::uint32_t value = 0;
            std::memcpy(&value, &file.at(4 * index), 4);
            return std::byteswap(value);
        };
        const std::size_t pixel = field(0) + 12 * field(19) + y * field(12) + 4 * x;
        return {file.at(pixel + 2), file.at(pixel + 1), file.at(pixel)};
    }

    void expect_a_silent_end() {
        await("the end", [&] { return program->has_ended(); });
        EXPECT_EQ(program->wait(), 0) << log();
        EXPECT_FALSE(log().contains("error") || log().contains("warning") || log().contains("alidation")) << log();
    }

    TemporaryFolder folder;
    std::string display;
    std::string window;
    std::optional<Process> server;
    std::optional<Process> program;
};

TEST_F(RealWindow, WithoutADisplayItPointsToRender) {
    folder.write("room.toml", room_scene);
    EXPECT_EQ(Process({DAPPLE_PROGRAM, "view", "room.toml"}, folder / "viewer.log", "").wait(), 1);
    EXPECT_TRUE(log().starts_with("error: there is no display") && log().contains("dapple render")) << log();
}

TEST_F(RealWindow, TheHeadlessProgramLoadsNoWindowLibrary) {
    ASSERT_EQ(Process({"ldd", DAPPLE_PROGRAM}, folder / "viewer.log", "").wait(), 0);
    EXPECT_TRUE(log().contains("libvulkan")) << log();
    EXPECT_FALSE(log().contains("libSDL") || log().contains("libimgui") || log().contains("libX11")) << log();
}

TEST_F(RealWindow, SteersChangesResizesMinimisesAndTakesAScreenshot) {
    start();
    await("the cube", [&] { return is_red(on_screen(210, 130)) && is_grey(on_screen(20, 90), 255); });

    drag(210, 130, 330, 130, 2);
    await("the panned cube", [&] { return is_red(on_screen(330, 130)) && !is_red(on_screen(210, 130)); });

    type("camera.exposure=-1", "camera.exposure=-1");
    await("the darker sky", [&] { return is_grey(on_screen(20, 90), 188); });

    xdotool({"windowsize", "--sync", window, "1", "1"});
    xdotool({"key", "F12"});
    await("a screenshot of one pixel", [&] { return log().contains("Wrote room.png"); });
    xdotool({"windowsize", "--sync", window, "37", "391"});
    await("the tall window", [&] { return on_screen(18, 380)[0] > 30; });
    // Without a window manager, nothing acts on the wish to be minimised, so this does what one would.
    xdotool({"windowminimize", window, "windowunmap", "--sync", window});
    xdotool({"windowsize", window, "203", "111", "windowmap", "--sync", window, "windowmove", window, "0", "0",
             "windowfocus", "--sync", window});
    await("the restored window", [&] { return is_grey(on_screen(200, 5), 188) && is_red(on_screen(152, 55)); });

    xdotool({"key", "F12"});
    await("a second screenshot", [&] { return log().contains("Wrote room-2.png"); });
    limits::Budget budget;
    EXPECT_EQ(decode_texture(read_file(folder / "room.png"), budget).size, Size(1, 1));
    const Image shot = decode_texture(read_file(folder / "room-2.png"), budget);
    ASSERT_EQ(shot.size, Size(203, 111));
    const std::uint8_t* pixel = &shot.levels[0][4 * (55 * 203 + 152)];
    EXPECT_TRUE(is_red({pixel[0], pixel[1], pixel[2]}));

    xdotool({"key", "ctrl+q"});
    expect_a_silent_end();
}

constexpr std::string_view tone_on_the_left = R"(
[sound]
default_material = { absorption = 1 }
sources = [{ synth = "tone", position = [-2, 0.5, 5] }]
)";

TEST_F(RealWindow, PlaysTheScenesSoundAndMutesIt) {
    start(tone_on_the_left);
    // The highest sample of each side in the last tenth of a second. The driver takes the format that it is asked for.
    const auto peaks = [&] {
        const std::string bytes = text_in(folder / "sdlaudio.raw");
        std::vector<Float2> frames(std::min<std::size_t>(bytes.size() / sizeof(Float2), 4800));
        std::memcpy(frames.data(), bytes.data() + (bytes.size() / sizeof(Float2) - frames.size()) * sizeof(Float2),
                    std::span(frames).size_bytes());
        vec2 most(0);
        for (const Float2& frame : frames) {
            most = max(most, to_glm(frame));
        }
        return most;
    };
    // A tone of 0.1 pascal from 2 m, with 1.9 and 0.1 times its power in the two microphones.
    const vec2 wanted = 0.05F * glm::sqrt(2.0F * vec2(1.9F, 0.1F));
    await("the tone", [&] { return is_taken(folder / "sdlaudio.raw") && distance(peaks(), wanted) < 0.001F; });
    xdotool({"key", "n", "5", "m"});
    type("sound.play", "sound.play=false");
    xdotool({"key", "ctrl+q"});
    expect_a_silent_end();
}

TEST_F(RealWindow, RunsSilentlyWithoutASoundDevice) {
    start(tone_on_the_left, "SDL_AUDIODRIVER=absent");
    await("the cube", [&] { return is_red(on_screen(210, 130)) && log().contains("the viewer is silent"); });
    xdotool({"key", "ctrl+q"});
    expect_a_silent_end();
}

TEST_F(RealWindow, AnObjectIsPickedDraggedAndSavedBesideThePathTracer) {
    start();
    await("the cube", [&] { return is_red(on_screen(210, 130)); });
    // The key closes the panel that the click opens over the handles.
    xdotool({"mousemove", "190", "150", "click", "1", "key", "1"});
    drag(210, 130, 110, 130, 1);
    xdotool({"key", "Escape"});
    await("the moved cube", [&] { return is_red(on_screen(110, 130)) && !is_red(on_screen(210, 130)); });
    xdotool({"key", "ctrl+z"});
    await("the cube back in its place", [&] { return is_red(on_screen(210, 130)) && !is_red(on_screen(110, 130)); });
    xdotool({"key", "ctrl+y", "4"});

    // The occlusion view is grey, so red can only be the path tracer's.
    type("view=occlusion", "view=occlusion");
    xdotool({"key", "4", "p"});
    drag(210, 200, 110, 200, 1);
    await("both sides", [&] { return is_red(on_screen(125, 130)) && on_screen(95, 130)[1] > 100; });

    program->terminate();
    expect_a_silent_end();
    const Scene saved = load_scene(folder / "room.unsaved.toml");
    // 100 of 260 rows, at 5 m through a lens of 40 degrees.
    EXPECT_NEAR(saved.nodes[1].translation[0], -100.0 / 260 * 2 * 5 * std::tan(glm::radians(20.0)), 1e-5);
    EXPECT_NEAR(saved.nodes[1].translation[1], 0.5, 1e-5);
}

}  // namespace
}  // namespace dapple::viewer
