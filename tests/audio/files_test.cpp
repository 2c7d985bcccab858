// Sound files, synthesised sounds, the scene file's [sound] table, and `dapple listen`.
#include <sys/wait.h>

#include "audio/listening.h"
#include "expectations.h"
#include "io/bytes.h"
#include "scene/pose.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

/// A second of two tones in the left channel, and silence in the right.
Recording two_tones(int sample_rate, double second_hertz) {
    Recording recording{sample_rate, 2};
    for (int frame = 0; frame < sample_rate; ++frame) {
        const double angle = 2 * std::numbers::pi * frame / sample_rate;
        recording.samples.push_back(
            static_cast<float>(0.4 * std::sin(1000 * angle) + 0.2 * std::sin(second_hertz * angle)));
        recording.samples.push_back(0);
    }
    return recording;
}

TEST_F(Listening, FilesOfAnyFormatAndRateKeepTheirPitchAndLevel) {
    const TemporaryFolder folder;
    for (const auto& [name, sample_rate, second_hertz] :
         {std::tuple("a.wav", 8000, 3000.0), {"b.flac", 96000, 30000.0}, {"c.ogg", 44100, 5000.0}}) {
        write_sound(folder / name, two_tones(sample_rate, second_hertz));
        load(fmt::format("cameras = [{{}}]\nsound.sources = [{{ file = '{}', position = [0, 0, -1] }}]", name),
             folder / "test.toml");
        const std::vector<float> samples = part_of(record(0.2, 0.5), 0);
        EXPECT_NEAR(amplitude_at(samples, 1000), 0.2, 0.005) << name;
        // What the output cannot hold is removed, and nothing is mirrored about either rate's limit.
        const double mirrored = std::min(sample_rate, rate) - second_hertz;
        EXPECT_LT(amplitude_at(samples, mirrored < rate / 2.0 ? mirrored : rate - mirrored), 1e-4) << name;
        if (second_hertz < rate / 2.0) {
            EXPECT_NEAR(amplitude_at(samples, second_hertz), 0.1, 0.005) << name;
        }
    }
}

TEST_F(Listening, ALoopHasNoSeam) {
    load("cameras = [{}]\nsound.sources = [{ synth = 'tone', pitch = 251.3, position = [0, 0, -1] }]");
    EXPECT_LT(sharpest_edge_of(part_of(record(1.8, 0.4), 0)), 1e-5);
}

TEST(SoundFiles, BadOnesAreRefusedByName) {
    const TemporaryFolder folder;
    EXPECT_TRUE(
        refuses("text.wav: cannot be read as sound", [&] { read_sound(folder.write("text.wav", "no sound at all")); }));
    EXPECT_TRUE(refuses("empty.ogg", [&] { read_sound(folder.write("empty.ogg", "")); }));
    EXPECT_TRUE(refuses(".wav, .flac or .ogg", [&] { write_sound(folder / "a.mp3", {}); }));
    EXPECT_TRUE(refuses("not a number", [&] { write_sound(folder / "a.wav", {.samples = {std::nanf("")}}); }));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.wav"));

    write_sound(folder / "whole.flac", two_tones(rate, 3000));
    std::vector<std::uint8_t> bytes = read_file(folder / "whole.flac");
    std::fill_n(bytes.begin() + std::ssize(bytes) / 2, 200, 0x55);
    write_file(folder / "damaged.flac", bytes);
    EXPECT_TRUE(refuses("damaged.flac: it is damaged", [&] { read_sound(folder / "damaged.flac"); }));
}

TEST(Synthesis, EveryTimbreSoundsAndStaysWithinFullScale) {
    for (int timbre = 0; timbre <= static_cast<int>(Timbre::whistle); ++timbre) {
        const Recording recording = synthesise({static_cast<Timbre>(timbre)}, 22050);
        EXPECT_GT(pressure_of(recording.samples), 0.005) << timbre;
        EXPECT_LE(std::abs(recording.samples[peak_of(recording.samples)]), 1.0001) << timbre;
    }
    EXPECT_NEAR(frequency_of(synthesise({Timbre::tone, 1234}).samples), 1234, 0.01);
}

Scene scene_with(const std::string& text) {
    return read_scene_file("version = 1\nmaterials.wall = {}\n" + text, "test.toml", {});
}

TEST(SoundTable, PutsACopyOnEachNodeOfTheNameAndForEachStart) {
    const Scene scene = scene_with(R"(
        shapes = [{ name = "perch", type = "box", position = [0, 5, 0], repeat = { count = 3, step = [10, 0, 0] } }]
        sound.sources = [{ synth = "bird", on = "perch", position = [0, 1, 0] },
                         { synth = "shot", start = [1, 4], repeat = { count = 2, step = [1, 0, 0] } }])");
    const std::vector<SoundSource>& sources = scene.soundscape->sources;
    ASSERT_EQ(sources.size(), 7U);
    EXPECT_TRUE(is_near(world_from_node_at(scene, sources[2].node, 0)[3], {20, 6, 0}));
    EXPECT_TRUE(sources[0].loops && sources[0].shyness && sources[0].clip != sources[1].clip);
    EXPECT_TRUE(!sources[6].loops && !sources[6].shyness && sources[6].start == 4);
    EXPECT_EQ(duration_with_sound(scene), 6.5);
    EXPECT_FALSE(has_sound(scene_with("")));
}

TEST(SoundTable, MistakesAreNamedWithTheirLine) {
    for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
             {"sound.materials.wal = 'wood'", "line 3: 'wal' names no material; the nearest is 'wall'"},
             {"sound.materials.wall = 'wod'", "wood"},
             {"sound.materials.wall = { absorption = [0.1, 0.2] }", "line 3: 'absorption'"},
             {"sound.sources = [{ synth = 'tone', on = 'nobody' }]", "'on' names no node"},
             {"sound.sources = [{ file = 'absent.wav' }]", "does not exist"},
             {"sound.sources = [{ synth = 'tone', volum = 3 }]", "volume"},
             {"sound.sources = [{ volume = 3 }]", "synth"},
             {"sound.sources = [{ synth = 'tone', repeat = { count = 70000 } }]", "limit of 65536 sources"},
             {"sound.wnd = [1, 0, 0]", "wind"}}) {
        EXPECT_TRUE(refuses(words, [&] { scene_with(text); })) << text;
    }
}

class ListenCommandLine : public testing::Test {
protected:
    /// Returns the exit status, and leaves both streams in `said`.
    int listen(std::string_view arguments) {
        const std::string command = fmt::format("cd '{}' && '{}' listen {} --device cpu >said 2>&1",
                                                folder.path().string(), DAPPLE_PROGRAM, arguments);
        const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
        said = as_text(read_file(folder / "said"));
        return WEXITSTATUS(status);
    }

    TemporaryFolder folder;
    std::string said;
};

TEST_F(ListenCommandLine, WritesExactlyTheTimeOfTheFrames) {
    folder.write(
        "a.toml",
        "version = 1\ncameras = [{}]\nsound.sources = [{ synth = 'click', start = 1.25, position = [0, 0, -2] }]");
    ASSERT_EQ(listen("a.toml -o a.wav --frames 24:47 --fps 24 --sample-rate 44100"), 0) << said;
    const Recording sound = read_sound(folder / "a.wav");
    EXPECT_EQ(sound.channels, 2);
    EXPECT_EQ(sound.frames(), 44100U);
    EXPECT_NEAR(static_cast<double>(peak_of(part_of(sound, 0))), (0.25 + 2 / speed_of_sound) * 44100, 0.51);
}

TEST_F(ListenCommandLine, PrintsTheReverberationTimeOfARoomWithoutSources) {
    folder.write("a.toml", "version = 1\ncameras = [{}]\nshapes = [{ type = 'box', size = [6, 6, 6] }]");
    ASSERT_EQ(listen("a.toml -o a.flac --impulse-response --layout ambisonic"), 0) << said;
    EXPECT_EQ(read_sound(folder / "a.flac").channels, 4);
    const double eyring = 0.161 / -std::log(0.9);  // A cube of 6 m has as many square metres as cubic ones
    EXPECT_NEAR(std::stod(said.substr(said.find("500 Hz:") + 7)), eyring, 0.1 * eyring) << said;
}

TEST_F(ListenCommandLine, RefusesWhatItCannotDoAndKeepsTheScenesClips) {
    write_sound(folder / "clip.wav", two_tones(8000, 3000));
    folder.write("a.toml", "version = 1\nsound.sources = [{ file = 'clip.wav' }]");
    folder.write("mute.toml", "version = 1");
    for (const auto& [arguments, status, words] : {std::tuple("a.toml -o ./clip.wav", 2, "would replace"),
                                                   {"a.toml -o a.mp3", 2, ".wav, .flac or .ogg"},
                                                   {"a.toml -o a.wav --frames 0:3 --seconds 2", 2, "excludes"},
                                                   {"a.toml -o a.wav --impulse-response --source 4", 1, "no source"},
                                                   {"mute.toml -o a.wav", 1, "nothing to hear"}}) {
        EXPECT_EQ(listen(arguments), status) << arguments;
        EXPECT_TRUE(said.contains(words)) << said;
    }
    EXPECT_EQ(read_sound(folder / "clip.wav").sample_rate, 8000);
    EXPECT_FALSE(std::filesystem::exists(folder / "a.wav"));
}

}  // namespace
}  // namespace dapple
