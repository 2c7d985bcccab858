#include "dapple/weather.h"

#include "render/test_scenes.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

const std::string meadow = R"(
    [[shapes]]
    type = "plane"
    size = [40000, 40000]
    material = "grey"
)";

const std::string looking_down = "cameras = [{ position = [0, 1, 0], direction = [0, -1, 0], fov = 10 }]\n";

class Sky : public RenderTest {
protected:
    Sky() { size = {16, 16}; }

    vec3 lux_on_ground(const std::string& text) {
        show(text + looking_down + meadow);
        return mean_of(reference(64)) * pi / 0.5F;
    }

    /// Through a pinhole toward an elevation, in the sun's azimuth or away from it.
    vec3 radiance_at(float sun_elevation, float elevation, float side = 1) {
        const float angle = glm::radians(elevation);
        show(fmt::format(R"(environment = {{ type = "sky", sun_elevation = {}, sun_azimuth = 90 }}
                            cameras = [{{ direction = [{}, {}, 0], fov = 0.1 }}])",
                         sun_elevation, side * std::cos(angle), std::sin(angle)) +
             "\nshapes = [{ type = 'plane', position = [0, -100, 0], material = 'grey' }]");
        return mean_of(reference(1));
    }
};

TEST_F(Sky, NoonGivesAboutAHundredThousandLux) {
    const float lux = luminance(lux_on_ground("environment = { type = 'sky' }\nweather = { hour = 12, day = 80 }\n"));
    RecordProperty("lux", fmt::format("{}", lux));
    EXPECT_NEAR(lux, 100000, 20000);
}

// The disc's colour follows Beer's law through Kasten and Young's air mass, with blue losing most.
TEST_F(Sky, TheSunReddensByTheAirThatItsLightCrosses) {
    constexpr float blue_less_red_straight_up = 0.128F;
    const auto redness = [&](float elevation) {
        const vec3 disc = radiance_at(elevation, elevation);
        return std::log(disc.r / disc.b * 1.05F / 0.98F);
    };
    for (const float elevation : {60.0F, 20.0F, 8.0F}) {
        const float air_mass =
            1 / (std::sin(glm::radians(elevation)) + 0.50572F * std::pow(elevation + 6.08F, -1.6364F));
        EXPECT_NEAR(redness(elevation) / air_mass, blue_less_red_straight_up, 0.05 * blue_less_red_straight_up);
    }
    EXPECT_GT(redness(0.5F), std::log(30));
    const vec3 beside_sun = radiance_at(0.5F, 2.5F);
    const vec3 overhead = radiance_at(0.5F, 80);
    EXPECT_GT(beside_sun.r, 3 * beside_sun.b);
    EXPECT_GT(overhead.b, 1.5 * overhead.r);
}

TEST_F(Sky, TwilightAndMoonlightHaveTheirKnownLevels) {
    const float at_end_of_civil_twilight =
        luminance(lux_on_ground("environment = { type = 'sky', sun_elevation = -6 }\n"));
    EXPECT_GT(at_end_of_civil_twilight, 1);  // Tables give 3.4 lux
    EXPECT_LT(at_end_of_civil_twilight, 15);
    EXPECT_NEAR(luminance(lux_on_ground("environment = { type = 'sky' }\nweather = { hour = 0, day = 80 }\n")), 0.22,
                0.06);
}

TEST(TimeOfDay, TheSunRisesInTheEastAndStandsAtTheLatitudeFromTheZenith) {
    const TimeOfDay equinox{.hour = 6, .hours_per_second = 2, .latitude = 0.7, .day = 80};
    EXPECT_LT(glm::distance(to_glm(toward_sun_at(equinox, 0)), dvec3(1, 0, 0)), 1e-9);
    EXPECT_LT(glm::distance(to_glm(toward_sun_at(equinox, 3)), dvec3(0, std::cos(0.7), std::sin(0.7))), 1e-9);
}

TEST_F(Sky, AFarHillFadesToBlueAsInThePathTracer) {
    show(R"(environment = { type = "sky" }
            weather = {}
            cameras = [{ position = [0, 10, 0], fov = 2 }]
            shapes = [{ type = "box", size = [2000, 2000, 2], position = [0, 0, -15000], material = "black" }])");
    const vec3 traced = mean_of(reference(16));
    EXPECT_GT(traced.b, 1.3 * traced.r);
    EXPECT_TRUE(is_near(mean_of(settle(4)), traced, 0.03F));
}

class Fogs : public RenderTest {
protected:
    Fogs() { size = {24, 24}; }

    void expect_both(const vec3& wanted, float traced_share, int samples = 256) {
        const vec3 traced = mean_of(reference(samples));
        const vec3 realtime = mean_of(settle(24));
        RecordProperty("errors",
                       fmt::format("traced {} realtime {}", traced.g / wanted.g - 1, realtime.g / wanted.g - 1));
        EXPECT_TRUE(is_near(traced, wanted, traced_share));
        EXPECT_TRUE(is_near(realtime, wanted, 0.05F));
    }

    void expect_as_traced() {
        const RadianceImage traced = reference(512);
        size = {80, 80};
        const RadianceImage realtime = settle(32);
        RecordProperty("errors", fmt::format("mean {} blocks {}", mean_of(realtime).g / mean_of(traced).g - 1,
                                             block_error(realtime, traced)));
        EXPECT_LT(block_error(realtime, traced), 0.05);
    }

    /// A camera at the origin looks through fog at a sky of 1, or at a black wall 10 m away.
    void show_fog(const std::string& fog, bool has_wall, const std::string& sun = "lux = 1e-6, direction = [0, -1, 0]",
                  float sky = 1) {
        show(fmt::format(R"(environment = {{ type = "constant", radiance = {} }}
                            weather.fog = {}
                            lights = [{{ type = "sun", {} }}]
                            cameras = [{{ fov = 0.1 }}]
                            shapes = [{{ type = "box", size = [0.03, 0.03, 0.002], position = [0, 0, {}], material = "black" }}])",
                         sky, fog, sun, has_wall ? -10 : 1000));
    }
};

TEST_F(Fogs, VolumesAbsorbByBeersLaw) {
    show_fog(
        R"({ volumes = [{ shape = "box", size = [2, 3, 9], turn = 90, position = [0, 0, -5], density = 0.2, albedo = 0 },
                             { size = [6, 6, 6], position = [0, 0, -20], density = 0.15, albedo = 0 }] })",
        false);
    expect_both(vec3(std::exp(-0.2F * 2 - 0.15F * 6 * 2 / 3)), 0.01F);
}

// Fog that absorbs nothing, under an even sky, is as bright as the sky throughout: every order of scattering counts.
TEST_F(Fogs, AUniformMediumVeilsABlackWallByItsOpacity) {
    show_fog(R"({ volumes = [{ shape = "box", size = [30, 30, 30], density = 0.08, albedo = 1 }] })", true);
    expect_both(vec3(1 - std::exp(-0.8F)), 0.015F);
}

// With so low an albedo, light scatters once.
TEST_F(Fogs, SunlightInHeightFogFollowsThePhaseFunction) {
    show_fog("{ density = 0.03, height = 5, falloff = 10, albedo = 0.01, anisotropy = 0.4 }", true,
             "lux = 1000, direction = [0, -3, 4]", 0);
    const float at_camera = 1000 * std::exp(-0.03F * 15 / 0.6F);
    const float phase = (1 - 0.16F) / (4 * pi * std::pow(1 + 0.16F - 2 * 0.4F * 0.8F, 1.5F));
    expect_both(vec3(0.01F * at_camera * phase * (1 - std::exp(-0.3F))), 0.03F);
}

TEST_F(Fogs, ShaftsOfSunlightMatchThePathTracer) {
    show(R"(environment = { type = "constant", radiance = 0.3 }
            weather.fog = { density = 0.04, height = 2, falloff = 6 }
            lights = [{ type = "sun", lux = 10, direction = [3, -3, 4] }]
            cameras = [{ position = [0, 1.6, 8], look_at = [0, 2.5, 0], fov = 50 }]
            [[shapes]]
            type = "box"
            size = [1.5, 9, 1]
            anchor = "base"
            position = [-9, 0, -5]
            repeat = { count = 6, step = [3, 0, 0] }
            material = "grey")" +
         meadow);
    expect_as_traced();
}

TEST_F(Fogs, ALampInAFoggyRoomMatchesThePathTracer) {
    show("weather.fog = { density = 0.2, height = 3 }\n" + room + ceiling_lamp);
    expect_as_traced();
}

TEST_F(Fogs, NoSunlitFogShowsThroughAThinWall) {
    show(
        "weather.fog = { density = 0.02, height = 3 }\nlights = [{ type = 'sun', lux = 1000, direction = [1, -2, 1] "
        "}]" +
        room);
    EXPECT_EQ(mean_of(settle(6)), vec3(0));
}

class CloudLayer : public Sky {
protected:
    void show_clouds(float coverage, const std::string& camera) {
        show(fmt::format("environment = {{ type = 'sky' }}\nweather.clouds.coverage = {}\ncameras = [{{ {} }}]",
                         coverage, camera) +
             meadow);
    }
};

TEST_F(CloudLayer, CoverageTakesTheGroundFromSunshineToStorm) {
    const auto lux_under = [&](float coverage) {
        // From under the clouds, over their whole period.
        show_clouds(coverage, "position = [0, 5, 0], direction = [0, -1, 0], height = 20000");
        return luminance(mean_of(reference(16))) * pi / 0.5F;
    };
    const float clear = lux_under(0);
    EXPECT_NEAR(lux_under(0.3F) / clear, 0.8, 0.15);
    EXPECT_NEAR(lux_under(0.7F) / clear, 0.25, 0.15);  // An overcast day has 10,000 to 40,000 lux
    EXPECT_LT(lux_under(1) / clear, 0.1);
}

TEST_F(CloudLayer, TheirShadowsAndTheirLookMatchThePathTracer) {
    for (const int height : {600, 1500, 3500}) {
        show_clouds(0.35F, fmt::format("position = [0, {}, 0], direction = [0, -0.2, -1], fov = 70", height));
        size = {32, 32};
        const RadianceImage traced = reference(16);
        size = {96, 96};
        EXPECT_LT(block_error(settle(10), traced), 0.05) << "at " << height << " m";
    }
}

// Each frame rises 3 m, in clouds that light crosses in 25 m.
TEST_F(CloudLayer, AFlightThroughTheLayerHasNoJumpInBrightness) {
    size = {24, 16};
    show_clouds(0.7F, R"(direction = [0, 0, -1], fov = 60, interpolation = "linear", )"
                      R"(keys = [{ time = 0, position = [0, 1150, 0] }, { time = 6, position = [0, 2230, 0] }])");
    float before = luminance(mean_of(settle(8)));
    const float lowest = before;
    float largest = 0;
    for (int frame = 1; frame <= 360; ++frame) {
        const float now = luminance(mean_of(play(frame, frame)));
        largest = std::max(largest, std::abs(std::log(now / std::exchange(before, now))));
    }
    RecordProperty("largest_step", fmt::format("{}", largest));
    EXPECT_GT(before, 2 * lowest);
    EXPECT_LT(largest, 0.05);
}

TEST_F(CloudLayer, LeaveNoTrailUnderUpscaling) {
    size = {128, 96};
    settings.scale = 0.5F;
    show(R"(environment = { type = "sky" }
            weather = { wind = [300, 0, 0], clouds.coverage = 0.35 }
            [[cameras]]
            fov = 60
            interpolation = "linear"
            keys = [{ time = 0, position = [0, 5, 0], rotation = [25, 0, 0] },
                    { time = 1, position = [40, 5, 0], rotation = [25, 50, 0] }])" +
         meadow);
    settle(8);
    const RadianceImage moving = play(1, 20);
    const float error = block_error(moving, settle(16, 20 * frame_seconds));
    const float two_frames_late = block_error(moving, settle(16, 18 * frame_seconds));
    RecordProperty("errors", fmt::format("{} late {}", error, two_frames_late));
    EXPECT_LT(error, 0.04);
    EXPECT_LT(error, two_frames_late);
}

TEST_F(Sky, WeatherComesAndGoesThroughSettingsAndEditsAndCostsNothingWhileAbsent) {
    show("environment = { type = 'sky' }\n" + looking_down + meadow);
    const auto has_weather_passes = [&] {
        return std::ranges::any_of(renderer().statistics().passes, [](const PassTime& pass) {
            return std::ranges::any_of(std::array{"sky", "fog", "clouds", "particles"},
                                       [&](const char* start) { return pass.name.starts_with(start); });
        });
    };
    const float clear = mean_of(settle(2)).g;
    EXPECT_FALSE(has_weather_passes());
    settings.weather_clouds = 1;
    const float storm = mean_of(settle(8)).g;
    EXPECT_TRUE(has_weather_passes());
    EXPECT_LT(storm, 0.15 * clear);
    settings.weather_clouds = -1;
    renderer().set_weather(Weather{.clouds = {.coverage = 1}});
    EXPECT_EQ(mean_of(settle(8)).g, storm);
    EXPECT_THROW(renderer().set_weather(Weather{.fog = {.falloff = 0}}), Error);
    renderer().set_weather(std::nullopt);
    EXPECT_EQ(mean_of(settle(2)).g, clear);
    EXPECT_FALSE(has_weather_passes());
}

}  // namespace
}  // namespace dapple
