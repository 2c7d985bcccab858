// Walls, doors and motion.
#include "audio/listening.h"

namespace dapple {
namespace {

const std::string next_room = two_rooms + "cameras = [{ position = [3, 1.5, -2] }]\n";

double length_of_way(const dvec3& listener, const HeardSource& source) {
    double length = 0;
    dvec3 from = listener;
    for (const Double3& bend : source.bends) {
        length += glm::distance(std::exchange(from, to_glm(bend)), to_glm(bend));
    }
    return length + glm::distance(from, to_glm(source.position));
}

TEST_F(Listening, ASourceInTheNextRoomIsHeardFromTheDoorway) {
    load(next_room + "sound.sources = [{ synth = 'tone', position = [-3, 1.5, -2] }]");
    const dvec3 listener(3, 1.5, -2);
    const dvec3 jamb(0.1, 1.5, 1);
    const double taut = 2 * glm::distance(listener, jamb) + 0.2;
    EXPECT_NEAR(length_of_way(listener, heard_at(0).at(0)), taut, 0.03);

    // The flow of energy in the first 25 ms, and in the arrival round the jamb alone.
    const Recording response = response_to({-3, 1.5, -2}).recording;
    const auto degrees_off = [&](double seconds, const dvec3& point) {
        const auto part = [&](int channel) { return part_of(response, channel, 0, taut / speed_of_sound + seconds); };
        const dvec3 from(-product_of(part(0), part(1)), product_of(part(0), part(2)), -product_of(part(0), part(3)));
        return glm::degrees(std::acos(glm::dot(glm::normalize(from), glm::normalize(point - listener))));
    };
    EXPECT_LT(degrees_off(0.001, jamb), 3);
    EXPECT_LT(degrees_off(0.025, {0.1, 1.05, 1.5}), 15);
    fmt::print("{:.1f} degrees from the jamb; {:.1f} from the doorway's middle\n", degrees_off(0.001, jamb),
               degrees_off(0.025, {0.1, 1.05, 1.5}));
}

TEST_F(Listening, AWayIsFoundRoundTwoCornersInTurn) {
    load(R"(shapes = [{ type = "box", size = [10, 3, 6], anchor = "base" },
            { type = "box", size = [0.02, 4, 5], position = [-1.5, 1.5, -1.5] },
            { type = "box", size = [0.02, 4, 5], position = [1.5, 1.5, 1.5] }]
        cameras = [{ position = [4, 1.5, 2] }]
        sound.sources = [{ synth = "tone", position = [-4, 1.5, -2] }])");
    const double taut = 2 * std::hypot(2.49, 3.0) + 0.04 + std::hypot(2.98, 2.0);
    EXPECT_NEAR(length_of_way({4, 1.5, 2}, heard_at(0, 20).at(0)), taut, 0.06);
}

TEST_F(Listening, AScreenTakesWhatMaekawasChartSays) {
    load(R"(sound.default_material = { absorption = 1, transmission = 0 }
        shapes = [{ type = "plane", size = [200, 200] }, { type = "box", size = [0.01, 6, 100] }]
        cameras = [{ position = [4, 1, 0] }]
        sound.sources = [{ synth = "tone", position = [-3, 1, 2] }])");
    const HeardSource heard = heard_at(0).at(0);
    const double over = std::hypot(std::hypot(4.0, 2.0) + std::hypot(3.0, 2.0), 2.0);
    for (std::size_t band = 0; band < 4; ++band) {
        const double fresnel_number = 2 * (over - std::hypot(7.0, 2.0)) * sound_bands[band] / speed_of_sound;
        EXPECT_NEAR(-decibels(heard.diffracted[band] * over), 10 * std::log10(3 + 20 * fresnel_number), 0.3);
        EXPECT_EQ(heard.direct[band], 0);
    }
}

TEST_F(Listening, EachWallPassesItsTransmissionWhetherSheetOrSolid) {
    load(R"(sound.default_material = { transmission = [0.04, 0.01, 0.0025, 0.0001] }
        shapes = [{ type = "box", size = [0.3, 90, 90], position = [2, 0, 0] },
            { type = "plane", size = [90, 90], position = [6, 0, 0], rotation = [0, 0, 90] }]
        cameras = [{}]
        sound.sources = [{ synth = "tone", position = [4, 0.3, 0.1] }, { synth = "tone", position = [8, 0.3, 0.1] }])");
    const std::vector<HeardSource> heard = heard_at(0, 1);
    const std::array passed{0.2, 0.1, 0.05, 0.01};
    for (std::size_t band = 0; band < 4; ++band) {
        EXPECT_NEAR(heard.at(0).direct[band] * 4, passed[band], 0.01 * passed[band]);
        EXPECT_NEAR(heard.at(1).direct[band] * 8, passed[band] * passed[band], 0.01 * passed[band] * passed[band]);
    }
}

TEST_F(Listening, APartitionPassesTheReverberationOfOneRoomToTheNext) {
    // Each room takes as much as 126 x 0.25 square metres of open window, and the partition passes 18 x 0.001 of them.
    const double window = 126 * 0.25;
    const double in_first_room = 16 * std::numbers::pi / window;
    const double wanted = in_first_room * 18 * 0.001 / window;
    for (const std::string_view partition : {"type = 'box', size = [7, 0.02, 7]", "type = 'plane', size = [7, 7]"}) {
        load(fmt::format(R"(sound.default_material = {{ absorption = 0.25, transmission = 0.001, scattering = 0.5 }}
            shapes = [{{ type = "box", size = [12, 3, 6] }}, {{ {}, rotation = [0, 0, 90] }}]
            cameras = [{{ position = [3, 0.2, -1] }}]
            sound.sources = [{{ synth = "tone", position = [-3, 0.1, 1] }}])",
                         partition));
        // Paths pass walls only in their first half, and no source is joined through one, so some of it is missing.
        for (const auto& [bounces, missing] : {std::pair(16, 4.0), {4, 9.0}}) {
            settings.sound_bounces = bounces;
            const double level = decibels(heard_at(0, 6).at(0).reverberant[1]) - 10 * std::log10(wanted);
            EXPECT_LT(level, 0.5);
            EXPECT_GT(level, -missing);
            fmt::print("with {} bounces it is {:+.1f} dB off\n", bounces, level);
        }
    }
}

TEST_F(Listening, ALargeSourceIsHiddenByDegreesAndNotByItsBodyOrTheFloor) {
    load(R"(shapes = [{ type = "box", size = [0.01, 9, 9], position = [28, 0, 4.5] },
            { type = "box", size = [1, 1, 1], position = [0, 0, -9] },
            { type = "plane", size = [9, 9], position = [-9, -1, 0] }]
        cameras = [{}]
        sound.sources = [
            { synth = "tone", position = [30, 0, 0], radius = 1 },
            { synth = "tone", position = [30, 0, -0.5], radius = 1 },
            { synth = "tone", position = [0, 0, -9], radius = 0.9 },
            { synth = "tone", position = [-9, -1, 0], radius = 0.5 }])");
    const std::vector<HeardSource> heard = heard_at(0, 1);
    EXPECT_NEAR(heard.at(0).visibility, 0.5, 0.06);
    EXPECT_NEAR(heard.at(1).visibility, 2.0 / 3 + std::sqrt(3.0) / (4 * std::numbers::pi), 0.06);  // A disc's segment
    EXPECT_EQ(heard.at(2).visibility, 1);
    EXPECT_EQ(heard.at(3).visibility, 1);
}

TEST_F(Listening, AFastSourceIsNotHiddenByTheBodyThatHasMovedOnAheadOfItsSound) {
    load(R"(cameras = [{}]
        sound.sources = [{ synth = "tone", on = "car", radius = 2 }]
        [[shapes]]
        name = "car"
        type = "box"
        size = [2, 2, 2]
        interpolation = "linear"
        keys = [{ time = 0, position = [200, 0, 0] }, { time = 5, position = [0, 0, 0] }])");
    const double distance = 120 * speed_of_sound / (speed_of_sound - 40);
    EXPECT_NEAR(pressure_of(part_of(record(1.95, 0.1), 0)), 0.1 / distance, 0.005 / distance);
}

TEST_F(Listening, ClosingADoorLowersAndDullsTheSound) {
    load(two_rooms + R"(cameras = [{ position = [3, 1.5, 1.5] }]
        sound.sources = [{ synth = "noise", position = [-3, 1.5, 1.5] }])");
    const Recording sound = record(0, 4);
    const auto loss_around = [&](double hertz) {
        double open = 0;
        double shut = 0;
        for (int step = -40; step < 40; ++step) {
            open += std::pow(amplitude_at(part_of(sound, 0, 0, 1), hertz * (1 + step / 160.0)), 2);
            shut += std::pow(amplitude_at(part_of(sound, 0, 3, 4), hertz * (1 + step / 160.0)), 2);
        }
        return 10 * std::log10(open / shut);
    };
    // At least the door's own loss, since the reverberation goes too.
    const Float4 door = acoustic_preset("wood").transmission;
    EXPECT_GT(loss_around(125), -10 * std::log10(door[0]) - 2);
    EXPECT_GT(loss_around(8000), -10 * std::log10(door[3]) - 2);
    EXPECT_GT(loss_around(8000), loss_around(125) + 15);
    fmt::print("the door takes {:.1f} dB at 125 Hz and {:.1f} dB at 8 kHz\n", loss_around(125), loss_around(8000));
}

TEST_F(Listening, NothingClicksWhileDoorSourceAndListenerMove) {
    settings.sound_layout = SoundLayout::binaural;
    load(two_rooms + R"(
        cameras = [{ keys = [{ time = 0, position = [4, 1.5, -2], rotation = [0, 0, 0] },
                             { time = 3, position = [1, 1.7, 2.5], rotation = [0, 300, 0] }] }]
        sound.sources = [{ synth = "tone", pitch = 300, keys = [{ time = 0, position = [-1, 1, 2.5] },
                                                                 { time = 3, position = [-4, 1.5, -1] }] }])");
    const Recording sound = record(0, 3);
    for (int side = 0; side < 2; ++side) {
        const std::vector<float> samples = part_of(sound, side);
        EXPECT_LT(decibels(sharpest_edge_of(samples) / std::abs(samples[peak_of(samples)])), -60);
        fmt::print("the sharpest edge is at {:.1f} dB\n",
                   decibels(sharpest_edge_of(samples) / std::abs(samples[peak_of(samples)])));
    }
}

TEST_F(Listening, NothingClicksOnTheWayFromTheOpenIntoALiveHall) {
    load(R"(sound.default_material = "stone"
        shapes = [{ type = "box", size = [10, 6, 10], interpolation = "step", keys = [{ time = 0, position = [99, 0, 0] }, { time = 0.5, position = [0, 0, 0] }] },
            { type = "plane", size = [9, 9], position = [0, -2, 0] }]
        cameras = [{}]
        sound.sources = [{ synth = "tone", pitch = 300, position = [2, 0, 1] }])");
    const std::vector<float> samples = part_of(record(0, 1.5), 0);
    EXPECT_LT(decibels(sharpest_edge_of(samples) / std::abs(samples[peak_of(samples)])), -70);
}

TEST_F(Listening, DopplerShiftFollowsItsFormula) {
    const auto moving = [](double from, double speed) {
        return fmt::format(
            "interpolation = 'linear', keys = [{{ time = 0, position = [{}, 0, 0] }}, {{ time = 9, position = [{}, 0, "
            "0] }}]",
            from, from + 9 * speed);
    };
    // Speeds toward each other.
    for (const auto& [source, listener] : {std::pair(30.0, 0.0), {-30.0, 0.0}, {0.0, 30.0}, {60.0, -20.0}}) {
        load(fmt::format("cameras = [{{ {} }}]\nsound.sources = [{{ synth = 'tone', pitch = 1000, {} }}]",
                         moving(0, listener), moving(200, -source)));
        const double shift = 1000 * (speed_of_sound + listener) / (speed_of_sound - source) - 1000;
        const double heard = frequency_of(part_of(record(1.5, 0.5), 0)) - 1000;
        EXPECT_NEAR(heard, shift, 0.01 * std::abs(shift));
        fmt::print("shifted by {:.3f} Hz, against {:.3f}\n", heard, shift);
    }
    settings.sound_doppler = false;
    load(fmt::format("cameras = [{{}}]\nsound.sources = [{{ synth = 'tone', pitch = 1000, {} }}]", moving(200, -3)));
    EXPECT_NEAR(frequency_of(part_of(record(1.5, 0.5), 0)), 1000, 0.01);
}

TEST_F(Listening, APassingSourceGlidesAsItsFormulaSays) {
    load(R"(cameras = [{}]
        sound.sources = [{ synth = "tone", pitch = 1000, interpolation = "linear", keys = [
            { time = 0, position = [-60, 0, -10] }, { time = 4, position = [60, 0, -10] }] }])");
    const Recording sound = record(1, 2.1);
    for (int step = 1; step < 20; ++step) {
        const double along = 30 * (0.1 * step - 1);
        const double distance = std::hypot(along, 10.0);
        const double heard_at_time = 0.1 * step + distance / speed_of_sound;
        const double wanted = 1000 * speed_of_sound / (speed_of_sound + 30 * along / distance);
        EXPECT_NEAR(frequency_of(part_of(sound, 0, heard_at_time - 0.01, heard_at_time + 0.01)), wanted,
                    0.005 * wanted);
    }
}

TEST_F(Listening, ASoundArrivesAtItsStartPlusItsFlightInAnyTake) {
    load("cameras = [{}]\nsound.sources = [{ synth = 'click', start = [0, 2.3456], position = [0, 0, -100] }]");
    const Recording whole = record(0, 3);
    EXPECT_EQ(whole.frames(), 3U * rate);
    const double flight = 100 / speed_of_sound;
    EXPECT_NEAR(static_cast<double>(peak_of(part_of(whole, 0, 0, 1))), flight * rate, 0.51);
    EXPECT_NEAR(static_cast<double>(peak_of(part_of(whole, 0, 2, 3))), (0.3456 + flight) * rate, 0.51);
    EXPECT_NEAR(static_cast<double>(peak_of(part_of(record(2.5, 0.5), 0))), (2.3456 + flight - 2.5) * rate, 0.51);
}

}  // namespace
}  // namespace dapple
