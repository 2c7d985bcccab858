#include "dapple/effects.h"
#include "render/test_scenes.h"

namespace dapple {
namespace {

/// Seen from the side, 8 m across, on black. The camera stands at the origin, so that the particles' own glow is all
/// that there is to see. A sheet without thickness may lie at y = 0 over the left half.
class ParticleSwarms : public RenderTest {
protected:
    ParticleSwarms() { size = {64, 64}; }

    void show_effect(const std::string& keys, const std::string& roof = "position = [0, 0, 100]", float lux = 1e-9F) {
        show(fmt::format(R"(environment = {{ type = "constant", radiance = 0 }}
            lights = [{{ type = "sun", lux = {}, direction = [0, -1, 0] }}]
            cameras = [{{ position = [0, 0, 10], height = 8 }}]
            shapes = [{{ type = "plane", size = [20, 20], material = "black", {} }}]
            [[particles]]
            {})",
                         lux, roof, keys));
    }

    /// In the world.
    static vec2 middle_of(const RadianceImage& image) {
        vec3 sum(0);
        for (uint index = 0; index < image.pixels.size(); ++index) {
            sum += vec3(vec2(index % image.size.width, index / image.size.width) + 0.5F, 1) * image.pixels[index][1];
        }
        return (vec2(sum) / sum.z / vec2(to_glm(image.size)) - 0.5F) * vec2(8, -8);
    }

    static std::string one_spark(const std::string& nodes) {
        return "count = 1\nlife = 5\nvariation = 0\nstep = 0.01\nstart = 0\nsize = 0.3\nopacity = 0.2\nglow = 1\n"
               "nodes = [" +
               nodes + "]";
    }
};

TEST_F(ParticleSwarms, OneFliesOnAParabolaAndAnotherDriftsWithTheWind) {
    show_effect(one_spark("{ type = 'spawn', burst = true, velocity = [2, 6, 0] }, { type = 'gravity' }"));
    EXPECT_LT(glm::distance(middle_of(settle(1, 1.5)), vec2(3, 9 - 9.81F * 1.125F)), 0.02);

    show_effect(one_spark("{ type = 'spawn', burst = true }, { type = 'drag', strength = 2 }") +
                "\n[weather]\nwind = [-3, 0, 0]");
    EXPECT_LT(glm::distance(middle_of(settle(1, 1.5)), vec2(-3 * (1.5F - (1 - std::exp(-3.0F)) / 2), 0)), 0.02);
}

TEST_F(ParticleSwarms, ABounceRisesByTheSquareOfTheBounciness) {
    show_effect(one_spark("{ type = 'spawn', burst = true }, { type = 'gravity' }, "
                          "{ type = 'collide', then = 'bounce', bounciness = 0.5 }"),
                "position = [0, -3, 0]");
    EXPECT_NEAR(middle_of(settle(1, 1.5 * std::sqrt(6 / 9.81))).y, -3 + 3 * 0.25, 0.06);
}

TEST_F(ParticleSwarms, CurvesDriveSizeAndForces) {
    show_effect(one_spark(R"({ type = "spawn", burst = true }, { type = "gravity", name = "lift", strength = -1 },
                             { type = "curve", drives = ["lift", "size"], values = [0, 5] })"));
    const RadianceImage image = settle(1, 2);
    EXPECT_NEAR(middle_of(image).y, 8.0 / 6, 0.02);  // An acceleration of t
    const float disc = std::numbers::pi_v<float> * 0.3F * 0.3F;
    EXPECT_TRUE(is_near(mean_of(image), vec3(0.2F * disc / 64), 0.02F));
}

TEST_F(ParticleSwarms, NoneFallsThroughARoof) {
    const std::string falling = R"(count = 30000
        life = 1.5
        step = 0.15
        size = 0.02
        glow = 1
        nodes = [{ type = "gravity" }, { type = "noise", strength = 4 }, )";
    for (const std::string then : {"die", "stick", "bounce"}) {
        show_effect(falling + "{ type = 'spawn', shape = 'box', size = [6, 1, 4], velocity = [0, -40, 0] }, " +
                        "{ type = 'collide', then = '" + then + "' }]\nposition = [0, 3, 0]",
                    "scale = 10");
        const RadianceImage image = settle(1, 3);
        EXPECT_GT(mean_of(image, {0, 0}, {1, 0.47F}).g, 1e-3) << then;
        EXPECT_EQ(mean_of(image, {0, 0.53F}, {1, 1}).g, 0) << then;
    }

    // Rain is born all round the camera, also where a roof above the picture must keep it off.
    show_effect("preset = 'rain'\ncount = 30000\nglow = 1", "position = [-10, 15, 0], scale = [1, 1, 5]");
    const RadianceImage rain = settle(1, 3);
    EXPECT_GT(mean_of(rain, {0.6F, 0}, {1, 1}).g, 1e-3);
    EXPECT_EQ(mean_of(rain, {0, 0}, {0.3F, 1}).g, 0);  // It slants by 1 in 15 at most
}

TEST_F(ParticleSwarms, AStillEqualsTheSameMomentOfAFilmEvenWhenUpscaled) {
    settings.scale = 0.5F;
    show_effect("preset = 'sparks'", "position = [0, -1, 0]");
    const RadianceImage still = settle(1, 0.5);
    EXPECT_GT(mean_of(still).r, 0);
    settle(1, 0);
    EXPECT_LT(block_error(play(1, 30), still), 1e-4);
}

TEST_F(ParticleSwarms, AreLitByTheSunAndShadowedByARoof) {
    show_effect(R"(count = 2000
                   size = 0.5
                   color = 0.5
                   nodes = [{ type = "spawn", shape = "box", size = [7, 2, 1] }])",
                "position = [-10, 3, 0]", 100);
    const RadianceImage image = settle(4);
    const float lit = 0.5F * 100 / (4 * std::numbers::pi_v<float>);
    EXPECT_TRUE(is_near(mean_of(image, {0.6F, 0.45F}, {0.85F, 0.55F}), vec3(lit), 0.02F));
    EXPECT_LT(mean_of(image, {0.15F, 0.45F}, {0.4F, 0.55F}).g, 0.001 * lit);
}

TEST_F(ParticleSwarms, TakeTheBounceLightOfARoomFromItsProbes) {
    size = {32, 32};
    show(room + ceiling_lamp + R"(
        [[particles]]
        count = 500
        size = 0.5
        color = 1
        position = [0, 0.8, -1]
        nodes = [{ type = "spawn", size = [0.2, 0.2, 0.2] }])");
    const vec3 puff = mean_of(settle(32), vec2(0.47F), vec2(0.53F));

    // A white particle shows the mean radiance around it, which a panorama from its place gives, and the lamp's share.
    renderer().set_particles({});
    Frame panorama{{64, 32}, look_at({0, 0.8, -1}, {0, 0.8, -2}, 1)};
    panorama.viewpoint.camera.projection = Projection::panorama;
    settings.mode = Mode::reference;
    settings.reference_samples = 16;
    renderer().render(panorama, settings);
    const RadianceImage around = renderer().radiance();
    constexpr float pi = std::numbers::pi_v<float>;
    vec3 wanted(10 / 2.29F / (4 * pi));
    for (int band = 0; band < 32; ++band) {
        const float top = static_cast<float>(band) / 32;
        wanted += mean_of(around, {0, top}, {1, top + 1.0F / 32}) *
                  (std::cos(top * pi) - std::cos((top + 1.0F / 32) * pi)) / 2.0F;
    }
    EXPECT_TRUE(is_near(puff, wanted, 0.12F));
}

}  // namespace
}  // namespace dapple
