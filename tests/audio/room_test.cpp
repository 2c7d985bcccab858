// Rooms and the open air, against the closed forms of acoustics.
#include "audio/listening.h"
#include "audio/paths/air.h"

namespace dapple {
namespace {

constexpr dvec3 room_size(8, 3.5, 6);
constexpr dvec3 ear(5.3, 1.2, 4.1);
constexpr dvec3 mouth(1.9, 1.9, 1.4);
constexpr double room_volume = room_size.x * room_size.y * room_size.z;
constexpr double room_surface = 2 * (room_size.x * room_size.y + room_size.y * room_size.z + room_size.z * room_size.x);

/// With a corner at the origin.
std::string room_of(std::string_view material) {
    return fmt::format(R"(sound.default_material = {}
        shapes = [{{ type = "box", size = [8, 3.5, 6], position = [4, 1.75, 3] }}]
        cameras = [{{ position = [5.3, 1.2, 4.1] }}]
    )",
                       material);
}

double eyring_time(double absorption) {
    return 24 * std::numbers::ln10 * room_volume / (speed_of_sound * room_surface * -std::log(1 - absorption));
}

TEST_F(Listening, DirectSoundAndFirstReflectionsArriveFromTheImageSources) {
    load(room_of("{ absorption = 0.19, scattering = 0 }"));
    settings.sound_reverberation = false;
    const Recording response = response_to(to_array(mouth)).recording;
    const std::vector<float> pressure = part_of(response, 0);

    std::vector images{mouth};
    for (int wall = 0; wall < 6; ++wall) {
        images.push_back(mouth);
        images.back()[wall / 2] = 2 * (wall % 2) * room_size[wall / 2] - mouth[wall / 2];
    }
    for (const dvec3& image : images) {
        const double distance = glm::distance(image, ear);
        const double arrival = distance / speed_of_sound * rate;
        const auto first = static_cast<std::size_t>(arrival) - 4;
        const std::span<const float> near = std::span(pressure).subspan(first, 10);
        const std::size_t peak = first + peak_of(near);
        EXPECT_NEAR(static_cast<double>(peak), arrival, 0.51);
        const double wanted = (image == mouth ? 1 : 0.9) / distance;
        EXPECT_NEAR(std::accumulate(near.begin(), near.end(), 0.0), wanted, 0.02 * wanted);
        const std::span<const float> channels = std::span(response.samples).subspan(4 * peak, 4);
        const dvec3 heard_from = dvec3(-channels[1], channels[2], -channels[3]) / double{channels[0]};
        EXPECT_LT(glm::distance(heard_from, (image - ear) / distance), 0.01);
    }
}

TEST_F(Listening, ARoomHasAllTwentyFourImagesOfOneAndTwoBounces) {
    load(room_of("{ scattering = 0.1 }") + "sound.sources = [{ synth = 'tone', position = [1.9, 1.9, 1.4] }]");
    settings.sound_reflections = 24;
    EXPECT_EQ(heard_at(0, 6).at(0).reflections, 24);
}

TEST_F(Listening, ReverberationHasEyringsTimeAndTheEnergyOfADiffuseField) {
    for (const double absorption : {0.08, 0.2, 0.4}) {
        load(room_of(fmt::format("{{ absorption = {} }}", absorption)));
        const ImpulseResponse response = response_to(to_array(mouth));
        const double wanted = eyring_time(absorption);
        EXPECT_NEAR(response.reverberation_time, wanted, 0.1 * wanted);

        const double after_direct = glm::distance(mouth, ear) / speed_of_sound + 0.0005;
        // Barron and Lee 1988: the diffuse field that has been dying away since the sound left.
        const double diffuse =
            16 * std::numbers::pi / (room_surface * -std::log(1 - absorption)) * std::pow(1e-6, after_direct / wanted);
        const double level = 10 * std::log10(energy_of(part_of(response.recording, 0, after_direct)) / diffuse);
        EXPECT_NEAR(level, 0, 1);
        fmt::print("absorption {}: {:.3f} s, Eyring {:.3f} s; level {:+.2f} dB\n", absorption,
                   response.reverberation_time, wanted, level);
    }
}

TEST_F(Listening, LongerPathsFindWhatShortOnesExtrapolateFromTheFirstTracingOn) {
    load(room_of("{ absorption = 0.08 }") + "sound.sources = [{ synth = 'tone', position = [1.9, 1.9, 1.4] }]");
    settings.sound_reflections = 0;
    const double diffuse = 16 * std::numbers::pi * (1 - 0.08) / (room_surface * 0.08);
    for (const auto& [bounces, tracings] : {std::pair(2, 6), {4, 6}, {7, 6}, {16, 1}, {16, 6}, {64, 2}}) {
        settings.sound_bounces = bounces;
        const HeardSource heard = heard_at(0, tracings).at(0);
        EXPECT_NEAR(decibels(heard.reverberant[1]), 10 * std::log10(diffuse), bounces > 2 ? 0.7 : 1.5) << bounces;
        EXPECT_NEAR(heard.reverberation_time[1], eyring_time(0.08), (bounces > 2 ? 0.05 : 0.15) * eyring_time(0.08))
            << bounces;
    }
}

TEST_F(Listening, EachBandDiesAwayByItsOwnAbsorption) {
    const std::array absorptions{0.06, 0.1, 0.2, 0.35};
    load(room_of("{ absorption = [0.06, 0.1, 0.2, 0.35] }"));
    const ImpulseResponse response = response_to(to_array(mouth));
    for (std::size_t band = 0; band < absorptions.size(); ++band) {
        EXPECT_NEAR(response.band_times[band], eyring_time(absorptions[band]), 0.1 * eyring_time(absorptions[band]));
    }
}

TEST_F(Listening, TheTailIsDenseAndDoesNotRepeat) {
    load(room_of("{ absorption = 0.05 }"));
    const ImpulseResponse response = response_to(to_array(mouth));
    std::vector<float> tail = part_of(response.recording, 0, 0.15, 0.65);
    for (std::size_t index = 0; index < tail.size(); ++index) {
        tail[index] *= std::pow(1000.0F, static_cast<float>(index) / rate / response.reverberation_time);
    }
    // Of Gaussian noise, 31.7% lies beyond one standard deviation; of separate echoes, far less (Abel and Huang 2006).
    const double deviation = pressure_of(tail);
    const auto beyond = std::ranges::count_if(tail, [&](float sample) { return std::abs(sample) > deviation; });
    EXPECT_NEAR(static_cast<double>(beyond) / static_cast<double>(tail.size()), 0.317, 0.03);

    // A flutter or a metallic ring is a likeness to itself some milliseconds later.
    const std::span<const float> start = std::span(tail).first(tail.size() / 2);
    double most = 0;
    for (std::size_t lag = rate / 1000; lag < rate / 8; ++lag) {
        most = std::max(most, std::abs(product_of(start, std::span(tail).subspan(lag))) / energy_of(start));
    }
    EXPECT_LT(most, 0.12);
}

TEST_F(Listening, InTheOpenLevelFallsSixDecibelsForEachDoublingAndNothingFollows) {
    load("cameras = [{}]");
    for (const double distance : {2.0, 4.0, 8.0, 16.0, 256.0}) {
        const ImpulseResponse response = response_to({0, 0, -distance});
        const std::vector<float> pressure = part_of(response.recording, 0);
        EXPECT_NEAR(decibels(std::accumulate(pressure.begin(), pressure.end(), 0.0)), -6.0206 * std::log2(distance),
                    0.01);
        EXPECT_LT(energy_of(part_of(response.recording, 0, distance / speed_of_sound + 0.001)),
                  1e-10 * energy_of(pressure));
        EXPECT_EQ(response.reverberation_time, 0);
    }
}

TEST_F(Listening, OverOpenGroundThereIsOneReflectionAndNoTail) {
    load(R"(shapes = [{ type = "plane", size = [1000, 1000] }]
        cameras = [{ position = [0, 1.5, 0] }])");
    const Recording response = response_to({0, 1.5, -4}).recording;
    const double reflected = 5 / speed_of_sound;
    const std::vector<float> later = part_of(response, 0, reflected - 0.001);
    EXPECT_NEAR(static_cast<double>(peak_of(later)), 0.001 * rate, 1.5);
    EXPECT_LT(energy_of(part_of(response, 0, reflected + 0.06)), 1e-6 * energy_of(part_of(response, 0)));
}

TEST(Air, AbsorbsAsTheStandardTabulates) {
    // ISO 9613-2, table 2: decibels a kilometre at 20 degrees and 70%.
    const std::array tabulated{0.3, 2.8, 9.0, 76.6};
    const audio::Air air({.humidity = 0.7F});
    const vec4 gains = air.gains_after(1000, 0.1F) * 1000.0F;
    for (int band = 0; band < 4; ++band) {
        EXPECT_NEAR(-decibels(gains[band]), tabulated[band], 0.05 + 0.02 * tabulated[band]);
    }
    EXPECT_NEAR(air.speed, 343.2, 0.05);
}

TEST_F(Listening, ASourceOnTheLeftIsEarlierAndLouderInTheLeftEar) {
    load("cameras = [{ direction = [1, 0, 0] }]");
    constexpr double radius = 0.0875;
    for (const auto& [layout, further] : {std::pair(SoundLayout::binaural, radius * (1 + std::numbers::pi / 2)),
                                          std::pair(SoundLayout::stereo, 2 * radius)}) {
        settings.sound_layout = layout;
        const Recording response = response_to({0, 0, -3}).recording;
        const std::vector<float> left = part_of(response, 0);
        const std::vector<float> right = part_of(response, 1);
        EXPECT_NEAR(static_cast<double>(peak_of(right) - peak_of(left)), further / speed_of_sound * rate, 1);
        EXPECT_GT(10 * std::log10(energy_of(left) / energy_of(right)), 10);
    }
}

TEST_F(Listening, EveryTracerGivesTheSameSound) {
    load(two_rooms +
         "cameras = [{ position = [3, 1.5, -1] }]\nsound.sources = [{ synth = 'tone', position = [-3, 1.5, -1] }]");
    const HeardSource usual = heard_at(0, 4).at(0);
    settings.tracer = renderer.device().tracers.at(1);
    const HeardSource other = heard_at(0, 4).at(0);
    EXPECT_NEAR(other.direct[0], usual.direct[0], 1e-3 * usual.direct[0]);
    EXPECT_NEAR(other.diffracted[1], usual.diffracted[1], 0.05 * usual.diffracted[1]);
    EXPECT_NEAR(other.reverberant[1], usual.reverberant[1], 0.05 * usual.reverberant[1]);
    EXPECT_NEAR(other.reverberation_time[1], usual.reverberation_time[1], 0.01);
}

}  // namespace
}  // namespace dapple
