#include "dapple/compare.h"
#include "test_scenes.h"

namespace dapple {
namespace {

/// The summed difference between pixels, as a share of the truth's sum.
float pixel_error(const RadianceImage& image, const RadianceImage& truth) {
    double difference = 0;
    double sum = 0;
    for (std::size_t pixel = 0; pixel < truth.pixels.size(); ++pixel) {
        difference += std::abs(image.pixels[pixel][0] - truth.pixels[pixel][0]);
        sum += truth.pixels[pixel][0];
    }
    return static_cast<float>(difference / sum);
}

const std::string posts = R"(
    [[shapes]]
    type = "plane"
    size = [30, 30]
    material = "grey"
    [[shapes]]
    type = "box"
    size = [0.5, 2, 0.5]
    anchor = "base"
    position = [-2, 0, 1]
    repeat = [{ count = 3, step = [2, 0, 0] }, { count = 5, step = [0, 0, -3] }]
    material = "white"
    [[shapes]]
    type = "sphere"
    position = [1, 0.5, 2]
    material = "red"
    [[cameras]]
    position = [0.7, 3, 6]
    look_at = [0, 0, 0]
    fov = 45
)";

std::string posts_under_sun(double degrees = 0.53, std::string_view more = "") {
    return fmt::format(
        "environment = {{ type = 'constant', radiance = 0 }}\n{}[[lights]]\ntype = 'sun'\nlux = 3\n"
        "direction = [-1, -0.8, 0.3]\nangular_diameter = {}\n{}\n",
        posts, degrees, more);
}

class Shadows : public RenderTest {
protected:
    Shadows() {
        settings.gi_method = GiMethod::absent;
        settings.reference_bounces = 0;
        settings.shadow_resolution = 512;
        size = {64, 64};
    }

    static bool has_pass(std::string_view name) {
        return std::ranges::contains(renderer().statistics().passes, name, &PassTime::name);
    }
};

TEST_F(Shadows, CascadesMatchTracedShadowsAndRaysTakeOverBeyondThem) {
    show(posts_under_sun());
    const RadianceImage truth = reference(64);
    settings.sun_shadows = ShadowChoice::mapped;
    for (const float distance : {250.0F, 5.0F}) {
        settings.shadow_distance = distance;
        EXPECT_LT(block_error(settle(12), truth), 0.02F) << distance;
    }
}

TEST_F(Shadows, ContactRaysFindWhatIsTooNearForTheMap) {
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [60, 60], material = "grey" },
                  { type = "plane", size = [9, 9], position = [0, 0.02, 0], material = "black" }]
        cameras = [{ position = [0, 0.01, 0], rotation = [-90, 0, 0], height = 0.01 }]
        lights = [{ type = "sun", lux = 3, direction = [0.2, -1, 0], shadow_method = "mapped" }])");
    settings.shadow_cascades = 1;
    EXPECT_EQ(mean_of(settle(1)), vec3(0));
    settings.contact_shadows = false;
    EXPECT_GT(mean_of(settle(1)).x, 0.4F);
}

TEST_F(Shadows, ALightsOwnMethodOverridesTheSetting) {
    settings.sun_shadows = ShadowChoice::mapped;
    show(posts_under_sun(0.53, "shadow_method = 'traced'"));
    settle(1);
    EXPECT_FALSE(has_pass("shadows.look_up"));

    show(room + ceiling_lamp + "shadow_method = 'mapped'");
    const RadianceImage truth = reference(64);
    EXPECT_LT(block_error(settle(12), truth), 0.02F);
    EXPECT_TRUE(has_pass("shadows.look_up"));
    EXPECT_FALSE(has_pass("shadows.raster")) << "a map is kept while nothing moves";
}

class WithoutRays : public Shadows {
protected:
    WithoutRays() { settings.ray_tracing = Forced::off; }

    static std::uint64_t ray_tracing_bytes() {
        const std::vector<MemoryUse> memory = renderer().statistics().memory;
        return std::ranges::find(memory, "ray tracing", &MemoryUse::name)->bytes;
    }
};

TEST_F(WithoutRays, DirectLightAndSoftShadowsMatchThePathTracer) {
    settings.shadow_resolution = Settings().shadow_resolution;
    const std::string panel =
        "[[shapes]]\ntype = 'plane'\nsize = [0.8, 0.8]\nposition = [0.5, 2.4, 0]\nrotation = [180, 0, 0]\n"
        "material = { base_color = 0, specular = 0, nits = 10 }";
    for (const std::string& text : {posts_under_sun(), posts_under_sun(4), room + ceiling_lamp, room + panel,
                                    "environment = { type = 'constant', radiance = 1 }\n" + posts}) {
        show(text);
        const RadianceImage truth = reference(64);
        EXPECT_LT(compare_images(settle(8), truth).light_error.value_or(1), 0.05) << text;
    }
}

TEST_F(WithoutRays, AMirrorAndAGlassBallShowWhatRaysFind) {
    show(posts_under_sun() + R"(
        [[shapes]]
        type = "plane"
        size = [5, 4]
        position = [0, 0.01, 2]
        material = { base_color = 0.9, metallic = 1, roughness = 0 }
        [[shapes]]
        type = "sphere"
        position = [-0.6, 1.2, 3]
        material = { transmission = 1, solid = true, roughness = 0, base_color = 1 })");
    settings.anti_aliasing = AntiAliasing::aliased;
    settings.raster_detail_error = 0;
    const RadianceImage marched = settle(4);
    settings.ray_tracing = Forced::as_set;
    const RadianceImage traced = settle(4);
    EXPECT_LT(pixel_error(marched, traced), 0.08F);
    settings.mirror_bounces = 0;
    settings.glossy_roughness = 0;
    EXPECT_GT(pixel_error(settle(4), traced), 0.16F) << "they are a good part of the picture";
}

TEST_F(WithoutRays, TheCapturedCubeShowsWhatIsBehindTheCamera) {
    show(room + ceiling_lamp + R"(
        [[shapes]]
        type = "plane"
        size = [9, 9]
        position = [0, 1, 1]
        rotation = [90, 0, 0]
        material = { base_color = 0.9, metallic = 1, roughness = 0 }
        [[lights]]
        type = "point"
        candela = 1
        position = [0, 1.5, 1.5])");
    const RadianceImage marched = settle(4);
    settings.ray_tracing = Forced::as_set;
    const RadianceImage traced = settle(4);
    EXPECT_GT(mean_of(traced).x, 0.01F);
    EXPECT_LT(block_error(marched, traced), 0.03F);
}

TEST_F(WithoutRays, TheRayTracingWorldIsFreedAndBuiltAgainWhenItIsNeeded) {
    settings.gi_method = GiMethod::traced;
    settings.ray_tracing = Forced::as_set;
    show(room + ceiling_lamp);
    const RadianceImage before = settle(2);
    EXPECT_GT(ray_tracing_bytes(), 0);

    settings.ray_tracing = Forced::off;
    settle(6);
    EXPECT_EQ(ray_tracing_bytes(), 0);
    EXPECT_TRUE(has_pass("splat.light"));
    EXPECT_TRUE(renderer().pick({0.5F, 0.5F}).has_value());

    settings.ray_tracing = Forced::as_set;
    EXPECT_EQ(settle(2).pixels, before.pixels);
}

}  // namespace
}  // namespace dapple
