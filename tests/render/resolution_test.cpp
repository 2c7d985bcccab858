// Dynamic resolution, variable-rate shading, and ray tracing forced on or off.
#include <random>

#include "render/resolution/controller.h"
#include "render/resolution/sampling.h"
#include "test_scenes.h"

namespace dapple {
namespace {

constexpr double target = 16;

/// A device whose frames have a fixed cost and one for each pixel, and whose times arrive late.
struct SimulatedDevice {
    double frame(double load) {
        ++number;
        if (times.size() >= lag) {
            controller.report(number - lag, times[times.size() - lag]);
        }
        scales.push_back(controller.choose(number, {target, 0.25, 1}));
        const double scatter = std::uniform_real_distribution(1 - noise, 1 + noise)(random);
        return times.emplace_back(load * scatter * (fixed_share + (1 - fixed_share) * scales.back() * scales.back()));
    }

    void run(int frames, double load) {
        for (int done = 0; done < frames; ++done) {
            frame(load);
        }
    }

    /// How often the scale has changed its direction since that frame, by steps that could be seen.
    [[nodiscard]] int reversals(std::size_t since) const {
        int count = 0;
        double last_step = 0;
        for (std::size_t index = since + 1; index < scales.size(); ++index) {
            const double change = scales[index] - scales[index - 1];
            const double step = std::abs(change) > 0.02 * scales[index] ? change : 0;
            count += step * last_step < 0 ? 1 : 0;
            last_step = step != 0 ? step : last_step;
        }
        return count;
    }

    double fixed_share = 0;
    std::size_t lag = 1;
    double noise = 0;
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
    ScaleController controller;
    std::uint64_t number = 0;
    std::vector<double> times;
    std::vector<double> scales;
};

TEST(DynamicResolution, IsBackWithinATenthTenFramesAfterTheLoadDoublesAndDoesNotOscillate) {
    for (const double fixed_share : {0.0, 0.15, 0.3}) {
        for (const std::size_t lag : {1, 2, 3}) {
            SCOPED_TRACE(fmt::format("fixed share {}, lag {}", fixed_share, lag));
            SimulatedDevice device{.fixed_share = fixed_share, .lag = lag, .noise = 0.015};
            device.run(60, 18);
            device.run(9, 36);
            for (int frame = 0; frame < 100; ++frame) {
                ASSERT_NEAR(device.frame(36), target, 0.1 * target) << frame;
            }
            EXPECT_EQ(device.reversals(59), 0);
        }
    }
}

TEST(DynamicResolution, RisesSmoothlyToItsBoundWhenTheLoadGoes) {
    SimulatedDevice device{.fixed_share = 0.1, .lag = 2};
    device.run(40, 60);
    device.run(40, 10);
    EXPECT_EQ(device.scales.back(), 1);
    for (std::size_t index = 1; index < device.scales.size(); ++index) {
        EXPECT_LT(device.scales[index], 1.05 * device.scales[index - 1]);
    }
}

TEST(DynamicResolution, IgnoresASingleHitchAndStopsAtItsLowerBound) {
    SimulatedDevice device;
    device.run(40, 24);
    const double resting = device.scales.back();
    device.frame(240);
    device.run(10, 24);
    EXPECT_EQ(*std::ranges::min_element(device.scales.begin() + 40, device.scales.end()), resting);
    device.run(40, 10000);
    EXPECT_EQ(device.scales.back(), 0.25);
}

TEST(AutomaticScale, IsAHalfAt4KHigherBelowAndLowerAbove) {
    Settings settings;
    settings.automatic_scale = true;
    EXPECT_EQ(highest_scale(settings, {1280, 720}), 1);
    EXPECT_NEAR(highest_scale(settings, {1920, 1080}), 0.79, 0.01);
    EXPECT_NEAR(highest_scale(settings, {3840, 2160}), 0.5, 1e-6);
    EXPECT_NEAR(highest_scale(settings, {7680, 4320}), 1 / 3.0, 1e-6);
}

class Rates : public RenderTest {
protected:
    static std::uint64_t rays_of(std::string_view pass) {
        const FrameStatistics statistics = renderer().statistics();
        const auto found = std::ranges::find(statistics.rays, pass, &RayCount::name);
        return found == statistics.rays.end() ? 0 : found->rays;
    }
};

TEST_F(Rates, AMovingScaleKeepsTheLightAndReallocatesNothing) {
    size = {96, 96};
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(64);
    settings.target_milliseconds = 100000;  // Always met
    settle(24);
    const std::uint64_t bytes = renderer().statistics().device_bytes;
    settings.target_milliseconds = 1e-6F;  // Never met
    for (int frame = 0; frame < 12; ++frame) {
        EXPECT_LT(block_error(play(0, 0), truth), 0.04F);
        EXPECT_EQ(renderer().statistics().device_bytes, bytes);
    }
    EXPECT_EQ(renderer().statistics().rendered, (Size{48, 48}));
}

TEST_F(Rates, FlatTilesGetFewerRaysAndTheSameLight) {
    size = {128, 128};
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(32);
    renderer().count_rays(true);
    const float at_full_rate = block_error(settle(24), truth);
    EXPECT_EQ(rays_of("bounce.trace"), size.area());
    settings.rate_least_pixels = 0;
    settle(4);
    EXPECT_EQ(rays_of("bounce.trace"), size.area()) << "in a still";
    settings.target_milliseconds = 100000;
    EXPECT_LT(block_error(settle(24), truth), at_full_rate + 0.01F);
    EXPECT_LT(rays_of("bounce.trace"), size.area() * 8 / 10);
    EXPECT_GT(rays_of("bounce.trace"), size.area() / 4);
    renderer().count_rays(false);
}

TEST_F(Rates, LampsThatShareTheBounceLightsRaysGiveTheSameLight) {
    size = {96, 96};
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(64);
    settings.gi_resolution = Resolution::half;
    settings.lights_with_bounce = true;
    EXPECT_LT(block_error(settle(24), truth), 0.04F);
}

TEST_F(Rates, ForcingRayTracingOnRestoresBounceLight) {
    show(room + ceiling_lamp);
    const RadianceImage traced = settle(2);
    settings.gi_method = GiMethod::occlusion;
    settings.ray_tracing = Forced::on;
    EXPECT_EQ(settle(2).pixels, traced.pixels);
}

}  // namespace
}  // namespace dapple
