// Sound that the world makes.
#include "audio/listening.h"

namespace dapple {
namespace {

/// A character crosses a bush at the origin half way through its walk of 8 m.
std::string walk_through(std::string_view material, double seconds, double aside = 0) {
    return fmt::format(R"(
        materials.bush = {0}
        shapes = [{{ type = "foliage", size = [1.6, 1.6, 1.6], position = [0, 0.8, 0], leaves = 1500, material = "bush" }},
            {{ name = "hiker", type = "cylinder", radius = 0.2, height = 1.7, anchor = "base", interpolation = "linear", keys = [{{ time = 0, position = [-4, 0, {2}] }}, {{ time = {1}, position = [4, 0, {2}] }}] }}]
        cameras = [{{ position = [0, 1, 6] }}]
        sound.walkers = [{{ on = "hiker" }}])",
                       material, seconds, aside);
}

constexpr std::string_view leaves = "{ diffuse_transmission = 0.3, double_sided = true }";

TEST_F(Listening, APlantRustlesWhileACharacterPassesThroughIt) {
    settings.sound_paths = 512;
    load(walk_through(leaves, 4));
    const Recording sound = record(0, 4);
    const double inside = pressure_of(part_of(sound, 0, 1.7, 2.5));
    EXPECT_GT(decibels(inside / 2e-5), 35);
    EXPECT_LT(pressure_of(part_of(sound, 0, 0, 1.3)), 1e-3 * inside);  // Its body touches the bush from 1.4 to 2.6 s
    EXPECT_LT(pressure_of(part_of(sound, 0, 3.3, 4)), 1e-2 * inside);
    const auto part = [&](int channel) { return part_of(sound, channel, 1.7, 2.5); };
    EXPECT_GT(product_of(part(0), part(3)) / energy_of(part(0)), 0.9);  // From ahead, where the bush is

    load(walk_through(leaves, 8));
    const double slower = decibels(pressure_of(part_of(record(3.4, 1.5), 0)) / inside);
    EXPECT_NEAR(slower, -6, 2);
    fmt::print("it rustles at {:.1f} dB, and {:.1f} dB at half the speed\n", decibels(inside / 2e-5), slower);
}

TEST_F(Listening, NothingRustlesBesideAPlantOrInWhatIsNoPlant) {
    settings.sound_paths = 512;
    for (const std::string& text : {walk_through(leaves, 4, 1.5), walk_through("{}", 4)}) {
        load(text);
        EXPECT_LT(pressure_of(part_of(record(1.5, 1), 0)), 1e-8);
    }
}

/// Two boards with a slit between them at the origin.
std::string boards(double gap, std::string_view wind, std::string_view other_shapes = "") {
    return fmt::format(R"(sound.gusts = 0
        {1}
        shapes = [{{ type = "box", size = [1, 1, 0.05], position = [{0}, 0, 0] }},
            {{ type = "box", size = [1, 1, 0.05], position = [-{0}, 0, 0] }}, {2}]
        cameras = [{{ position = [0, 0, 4] }}])",
                       0.5 + gap / 2, wind, other_shapes);
}

double strongest_frequency_of(std::span<const float> samples) {
    double weighted = 0;
    double total = 0;
    for (int hertz = 200; hertz < 1500; hertz += 3) {
        const double weight = std::pow(amplitude_at(samples, hertz), 4);
        weighted += weight * hertz;
        total += weight;
    }
    return weighted / total;
}

TEST_F(Listening, WindWhistlesAtAGapAndRisesWithItsSpeed) {
    settings.sound_paths = 512;
    const auto whistle = [&](double gap, double speed) {
        load(boards(gap, fmt::format("sound.wind = [0, 0, {}]", speed)));
        const std::vector<float> samples = part_of(record(0, 1), 0);
        EXPECT_NEAR(strongest_frequency_of(samples), speed / gap, 0.02 * speed / gap);
        fmt::print("{} m/s through {} m: {:.0f} Hz at {:.1f} dB\n", speed, gap, strongest_frequency_of(samples),
                   decibels(pressure_of(samples) / 2e-5));
        return pressure_of(samples);
    };
    EXPECT_NEAR(decibels(whistle(0.02, 16) / whistle(0.02, 8)), decibels(8), 2);
    whistle(0.008, 8);
    const std::vector<HeardSource> heard = heard_at(0, 6);
    ASSERT_EQ(heard.size(), 1U);
    EXPECT_NEAR(heard[0].position[0], 0, 1e-4);
    EXPECT_NEAR(heard[0].position[2], 0, 0.025);
}

TEST_F(Listening, TheWhistleRisesWithTheWeather) {
    settings.sound_paths = 512;
    load(boards(0.02, "weather.wind = [0, 0, 7]"));
    EXPECT_NEAR(strongest_frequency_of(part_of(record(0, 1), 0)), 350, 7);
    settings.weather_wind = 20;
    EXPECT_NEAR(strongest_frequency_of(part_of(record(0, 1), 0)), 1000, 20);
}

TEST_F(Listening, NoWhistleWithoutAGapThatTheWindBlowsThrough) {
    settings.sound_paths = 512;
    const std::string_view wind = "sound.wind = [0, 0, 10]";
    for (const std::string& text :
         {boards(0, wind), boards(0.5, wind), boards(0.02, ""), boards(0.02, "sound.wind = [10, 0, 0]"),
          boards(0.02, wind, "{ type = 'box', size = [10, 10, 10] }")}) {
        load(text);
        EXPECT_TRUE(heard_at(0, 6).empty()) << text;
    }
}

/// A steady tone stands in for the song, so that any silence shows. The other sound leaves its source at 1 s.
std::string bird_near(std::string_view other, std::string_view shapes = "") {
    return fmt::format(R"(cameras = [{{}}]
        shapes = [{}]
        sound.sources = [{{ synth = "tone", pitch = 4000, position = [0, 0, -2], shy = {{ level = 70, silence = 1 }} }},
            {{ synth = "tone", pitch = 500, start = 1, {} }}])",
                       shapes, other);
}

TEST_F(Listening, BirdsFallSilentNearALoudSoundAndNotNearAQuietOrFarOne) {
    settings.sound_paths = 512;
    const auto song = [](const Recording& sound, double from) {
        return amplitude_at(part_of(sound, 0, from, from + 0.2), 4000) / (0.1 * std::numbers::sqrt2 / 2);
    };
    // The tone is at 74 dB from a metre, so 54 dB from ten, and it lasts 2 s.
    load(bird_near("position = [10, 0, -2], volume = 18"));
    const Recording startled = record(0, 5.5);
    EXPECT_NEAR(song(startled, 0.8), 1, 0.01);
    EXPECT_LT(song(startled, 1.3), 0.001);
    EXPECT_LT(song(startled, 3.7), 0.001);
    EXPECT_NEAR(song(startled, 5.2), 1, 0.01);

    for (const std::string& text :
         {bird_near("position = [10, 0, -2], volume = 14"), bird_near("position = [20, 0, -2], volume = 18"),
          bird_near("position = [10, 0, -2], volume = 30",
                    "{ type = 'box', size = [2, 2, 2], position = [10, 0, -2] }")}) {
        load(text);
        EXPECT_NEAR(song(record(1.5, 0.2), 0), 1, 0.05) << text;
    }
}

}  // namespace
}  // namespace dapple
