#include <numbers>

#include "test_scenes.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// As is_near(), and leaves the ratio in the report of --gtest_output.
testing::AssertionResult is_recorded_near(const std::string& name, vec3 value, vec3 wanted, float share) {
    const vec3 ratio = value / wanted;
    testing::Test::RecordProperty(name, fmt::format("{:.3f} {:.3f} {:.3f}", ratio.x, ratio.y, ratio.z));
    return is_near(value, wanted, share);
}

using Methods = RenderTest;

TEST_F(Methods, BruteForceConvergesToThePathTracerAndObeysItsBounceLimit) {
    show(room + ceiling_lamp);
    settings.gi_method = GiMethod::brute_force;
    settings.gi_bounces = 32;
    const RadianceImage truth = reference(128);
    EXPECT_LT(block_error(settle(24), truth), 0.03F);

    settings.gi_bounces = settings.reference_bounces = 2;
    settings.gi_samples = 4;
    const RadianceImage of_two = reference(64);
    EXPECT_LT(block_error(settle(8), of_two), 0.03F);
    EXPECT_LT(mean_of(of_two).x, 0.8F * mean_of(truth).x);
}

TEST_F(Methods, FinalGatherMatchesOneBounceAtRestAndInMotion) {
    show(room + ceiling_lamp);
    settings.gi_method = GiMethod::final_gather;
    settings.reference_bounces = 1;
    const RadianceImage truth = reference(64);
    EXPECT_LT(block_error(settle(16), truth), 0.03F);

    settings.denoiser_history = 0;
    for (int step = 15; step >= 0; --step) {
        Frame frame = frame_at(0, step == 15);
        frame.viewpoint.world_from_camera[12] += 0.04 * step;
        renderer().render(frame, settings);
    }
    EXPECT_LT(block_error(renderer().radiance(), truth), 0.05F);
}

TEST_F(Methods, FinalGatherIsLessNoisyThanOneSampleUnlessAllPointsAreTooFar) {
    show(room + ceiling_lamp);
    settings.gi_method = GiMethod::final_gather;
    settings.view = ViewKind::bounce;
    settings.denoiser_history = 0;
    settings.denoiser_levels = 0;
    settings.anti_aliasing = AntiAliasing::aliased;
    const auto grain = [&] {
        for (int step = 0; step < 16; ++step) {
            Frame frame = frame_at(0, step == 0);
            frame.viewpoint.world_from_camera[12] += 0.01 * step;
            renderer().render(frame, settings);
        }
        const RadianceImage image = renderer().radiance();
        float sum = 0;
        for (std::size_t pixel = 1; pixel < image.pixels.size(); ++pixel) {
            sum += std::abs(image.pixels[pixel][0] - image.pixels[pixel - 1][0]);
        }
        return sum;
    };
    const float gathered = grain();
    settings.gather_distance = 0;
    EXPECT_LT(gathered, 0.5F * grain());
}

TEST_F(Methods, ProbesAloneCarryTheBouncesAndLeakNothing) {
    settings.gi_method = GiMethod::probes;
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(64);
    EXPECT_LT(block_error(settle(24), truth), 0.15F);

    show(room +
         "[[lights]]\ntype = 'point'\ncandela = 1000\nposition = [2.5, 1.5, 0]\n"
         "[[shapes]]\ntype = 'box'\nsize = [6, 6, 6]\nmaterial = 'grey'");
    EXPECT_EQ(mean_of(settle(8)), vec3(0));
}

class Splatting : public RenderTest {
protected:
    Splatting() {
        settings.gi_method = GiMethod::splat;
        settings.light_map_size = 256;
    }
};

TEST_F(Splatting, ALitDiscLightsTheCeilingByTheFormFactorUnderEveryKindOfLight) {
    // The ceiling's underside is seen at 1 m over the middle of a disc of 1 m. It is too small to cast a shadow.
    const auto lit_by = [](std::string_view light) {
        return fmt::format(R"(
            environment = {{ type = "constant", radiance = 0 }}
            shapes = [{{ type = "cylinder", radius = 1, height = 0.001, segments = 256, material = "grey" }},
                      {{ type = "plane", size = [0.02, 0.02], position = [0, 1, 0], material = "white" }}]
            cameras = [{{ position = [0, 0.9, 0], rotation = [90, 0, 0], height = 0.01 }}]
            lights = [{}])",
                           light);
    };
    settings.view = ViewKind::bounce;
    for (const Forced rays : {Forced::as_set, Forced::off}) {
        settings.ray_tracing = rays;
        show(lit_by("{ type = 'sun', lux = 2, direction = [0, -1, 0] }"));
        EXPECT_TRUE(is_recorded_near("sun", mean_of(settle(1)), vec3(0.8F * (0.5F * 2 / pi) / 2), 0.05F));

        // From 1 m the irradiance is I / (1 + r^2)^1.5, and its integral against the form factor is (1 - 2^-2.5) / 2.5.
        const vec3 from_lamp(0.8F * (0.5F * 2 / pi) * (1 - std::pow(2.0F, -2.5F)) / 2.5F);
        show(lit_by("{ type = 'point', candela = 2, position = [0.03, 1, 0] }"));
        EXPECT_TRUE(is_recorded_near("point", mean_of(settle(1)), from_lamp, 0.05F));
        show(
            lit_by("{ type = 'spot', candela = 2, position = [0.03, 1, 0], direction = [0, -1, 0], inner_angle = 48, "
                   "outer_angle = 50 }"));
        EXPECT_TRUE(is_recorded_near("spot", mean_of(settle(1)), from_lamp, 0.05F));
    }
}

TEST_F(Splatting, ThreeLevelsGiveWhatOneDoesInEveryPixelAndTheLightStaysStill) {
    show(room + ceiling_lamp);
    size = {96, 96};
    settings.view = ViewKind::bounce;
    settings.anti_aliasing = AntiAliasing::aliased;
    const RadianceImage coarse = settle(1);
    EXPECT_LT(block_error(play(1, 2), coarse), 1e-3F);
    settings.splat_levels = 1;
    const RadianceImage fine = settle(1);
    float sum = 0;
    float worst = 0;
    const float mean = mean_of(fine).x;
    for (std::size_t pixel = 0; pixel < fine.pixels.size(); ++pixel) {
        const float error = std::abs(coarse.pixels[pixel][0] - fine.pixels[pixel][0]) / mean;
        sum += error;
        worst = std::max(worst, error);
    }
    EXPECT_LT(sum / static_cast<float>(fine.pixels.size()), 0.03F);
    EXPECT_LT(worst, 0.3F);
}

TEST_F(Splatting, AGlossyFloorThrowsItsLightForward) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [1, 1], material = { base_color = 0.9, metallic = 1, roughness = 0.35 } },
                  { type = "plane", size = [3, 3], position = [2, 2, 0], rotation = [0, 0, 90], material = "grey" }]
        cameras = [{ position = [1.9, 2, 0], look_at = [2, 2, 0], height = 2.9 }]
        lights = [{ type = "spot", candela = 50, position = [-2, 2, 0], look_at = [0, 0, 0], outer_angle = 12 }])");
    settings.reference_bounces = 1;
    size = {20, 20};
    const RadianceImage truth = reference(512);
    const RadianceImage splatted = settle(2);
    EXPECT_TRUE(is_near(mean_of(splatted), mean_of(truth), 0.2F));
    EXPECT_GT(mean_of(splatted, vec2(0.4F), vec2(0.6F)).x, 4 * mean_of(splatted, vec2(0), vec2(0.2F)).x);
}

class Caustics : public RenderTest {
protected:
    Caustics() {
        settings.caustics = settings.refracted_caustics = true;
        settings.light_map_size = 256;
        size = {24, 24};
    }

    /// Under a sun that is wide enough for paths to find.
    void show_on_floor(std::string_view shape, std::string_view camera) {
        show(fmt::format(R"(
            environment = {{ type = "constant", radiance = 0 }}
            shapes = [{{ type = "plane", size = [9, 9], material = "grey" }}, {}]
            cameras = [{{ position = [0, 0.001, 0], rotation = [-90, 0, 0], {} }}]
            lights = [{{ type = "sun", lux = 3, direction = [1, -0.7, 0], angular_diameter = 4.5 }}])",
                         shape, camera));
    }
};

TEST_F(Caustics, ARingsCardioidMatchesThePathTracer) {
    show_on_floor(
        "{ type = 'lathe', profile = [[1, 0.5], [1, 0]], material = { base_color = 0.9, metallic = 1, roughness = 0, "
        "double_sided = true } }",
        "height = 1.4");
    settings.gi_method = GiMethod::absent;
    settings.reference_bounces = 0;
    const RadianceImage direct = reference(16);
    settings.reference_bounces = 1;
    const RadianceImage truth = reference(2048);
    const RadianceImage image = settle(8);
    EXPECT_TRUE(is_recorded_near("energy", mean_of(image) - mean_of(direct), mean_of(truth) - mean_of(direct), 0.15F));
    EXPECT_LT(block_error(image, truth), 0.4F * block_error(direct, truth));
}

TEST_F(Caustics, AMirrorsLightIsCountedOnceBesideTracedBounceLight) {
    show_on_floor(
        "{ type = 'plane', size = [2, 4], position = [0.5, 1, 0], rotation = [0, 0, 90], material = { base_color = "
        "0.9, metallic = 1, roughness = 0 } }",
        "height = 0.2");
    const RadianceImage truth = reference(256);
    EXPECT_TRUE(is_near(mean_of(settle(16)), mean_of(truth), 0.06F));
}

TEST_F(Caustics, LightThroughAGlassSlabIsCountedOnce) {
    show_on_floor(
        "{ type = 'box', size = [4, 0.1, 4], position = [0, 0.3, 0], material = { transmission = 1, solid = true, "
        "roughness = 0, base_color = 1 } }",
        "height = 0.5");
    settings.gi_method = GiMethod::absent;
    const vec3 focused = mean_of(settle(8));
    settings.caustics = false;
    EXPECT_TRUE(is_near(focused, mean_of(settle(2)), 0.05F));
}

class Subsurface : public RenderTest {
protected:
    /// A slab of 1 x 1 x 0.04 m, seen from the front.
    void show_slab(float free_path, std::string_view lighting) {
        size = {16, 16};
        settings.light_map_size = 256;
        show(fmt::format(R"(
            shapes = [{{ type = "box", size = [1, 1, 0.04], material = {{ base_color = [0.8, 0.5, 0.3], specular = 0, subsurface_distance = {} }} }}]
            cameras = [{{ position = [0, 0, 1], height = 0.3 }}]
            {})",
                         free_path, lighting));
    }
};

TEST_F(Subsurface, AThickSlabInThePathTracerHasItsBaseColour) {
    show_slab(0.002F, "environment = { type = 'constant', radiance = 1 }");
    EXPECT_TRUE(is_near(mean_of(reference(64)), {0.8F, 0.5F, 0.3F}, 0.04F));
}

TEST_F(Subsurface, ABacklitSlabMatchesThePathTracerInEnergyAndShape) {
    for (const float free_path : {0.01F, 0.03F}) {
        show_slab(free_path,
                  "environment = { type = 'constant', radiance = 0 }\n"
                  "lights = [{ type = 'spot', candela = 1, position = [0, 0, -1], direction = [0, 0, 1], outer_angle = "
                  "5, inner_angle = 4 }]");
        const RadianceImage truth = reference(256);
        const RadianceImage image = settle(16);
        EXPECT_TRUE(is_recorded_near(fmt::format("energy_{}", free_path), mean_of(image), mean_of(truth), 0.15F))
            << free_path;
        RecordProperty(fmt::format("shape_{}", free_path), block_error(image, truth));
        EXPECT_LT(block_error(image, truth), 0.15F) << free_path;
    }
}

}  // namespace
}  // namespace dapple
