#include <numbers>

#include "test_scenes.h"

namespace dapple {
namespace {

/// Every scene here has the same kinds of material, so that they share their shaders.
const std::string stage = R"(
    materials.mirror = { base_color = 1, metallic = 1, roughness = 0 }
    materials.glass = { base_color = 1, transmission = 1, roughness = 0, solid = true }
    materials.water = { base_color = 1, transmission = 1, roughness = 0, solid = true, ior = 1.25 }
    materials.lamp = { base_color = 0, specular = 0, nits = 1 }
    environment = { type = "constant", radiance = 0 }
    [[shapes]]
    type = "box"
    position = [50, 0, 0]
    material = "glass"
    [[shapes]]
    type = "box"
    size = [0.001, 0.001, 0.001]
    position = [-5000, 0, 0]
    material = "lamp"
)";

/// A square that faces +Z.
std::string sheet(const std::string& material, double z, double side = 4) {
    return fmt::format(
        "[[shapes]]\ntype = 'plane'\nsize = [{0}, {0}]\nrotation = [90, 0, 0]\nposition = [0, 0, {1}]\nmaterial = "
        "{2}\n",
        side, z, material);
}

/// A slab between two depths.
std::string slab(const std::string& material, double far, double near) {
    return fmt::format("[[shapes]]\ntype = 'box'\nsize = [3, 3, {}]\nposition = [0, 0, {}]\nmaterial = {}\n",
                       near - far, (near + far) / 2, material);
}

const std::string narrow_camera = "[[cameras]]\nfov = 2\n";

/// A pane 0.1 m thick, seen through its edge at 45 degrees, so that the line of sight is trapped for its 3 m.
const std::string light_guide = R"(
    [[shapes]]
    type = "box"
    size = [0.1, 1, 3]
    position = [0, 0, -2.5]
    material = "glass"
    [[cameras]]
    position = [-1, 0, 0]
    direction = [1, 0, -1]
    fov = 0.5
)";

std::string small_lamp(const char* position) {
    return fmt::format("[[shapes]]\ntype = 'box'\nsize = [0.2, 0.2, 0.2]\nposition = {}\nmaterial = 'lamp'\n",
                       position);
}

class Mirrors : public RenderTest {
protected:
    Mirrors() { settings.probe_budget = 64; }

    void expect_in_both_modes(vec3 wanted, float share, int frames = 1) {
        size = {16, 16};
        EXPECT_TRUE(is_near(mean_of(reference(256)), wanted, share));
        EXPECT_TRUE(is_near(mean_of(settle(frames)), wanted, share));
    }

    /// The light left in the last of 20 frames more than two pixels from where the path tracer has any.
    float ghost_after_motion() {
        size = {64, 64};
        const RadianceImage truth = reference(4, 20 * frame_seconds);
        settle(8);
        const RadianceImage image = play(1, 20);
        float ghost = 0;
        for (int y = 2; y < 62; ++y) {
            for (int x = 2; x < 62; ++x) {
                const bool is_dark = mean_of(truth, vec2(x - 2, y - 2) / 64.0F, vec2(x + 3, y + 3) / 64.0F).r == 0;
                ghost += is_dark ? image.pixels[y * 64 + x][0] : 0;
            }
        }
        EXPECT_TRUE(is_near(mean_of(image), mean_of(truth), 0.12F));
        return ghost / (mean_of(truth).r * 64 * 64);
    }
};

TEST_F(Mirrors, ASlabLosesItsFresnelReflectionAtEachFace) {
    show(stage + slab("'glass'", -2, -1) + sheet("'lamp'", -3) + narrow_camera);
    expect_in_both_modes(vec3(0.96F / 1.04F), 0.006F);
}

TEST_F(Mirrors, ALiquidThatOverlapsItsGlassMeetsItWithoutAir) {
    show(stage + slab("'glass'", -1.2, -1) + slab("'water'", -2, -1.19) + sheet("'lamp'", -3) + narrow_camera);
    const auto passes = [](float from, float to) { return 1 - std::pow((from - to) / (from + to), 2.0F); };
    expect_in_both_modes(vec3(passes(1, 1.5F) * passes(1.5F, 1.25F) * passes(1.25F, 1)), 0.006F);
}

TEST_F(Mirrors, GlassAbsorbsByTheDistanceThroughIt) {
    const std::string tinted =
        "{ base_color = 1, transmission = 1, roughness = 0, solid = true, "
        "attenuation_color = [0.5, 0.7, 0.9], attenuation_distance = 0.5 }";
    show(stage + slab(tinted, -2, -1) + sheet("'lamp'", -3) + narrow_camera);
    expect_in_both_modes(0.96F * 0.96F * vec3(0.25F, 0.49F, 0.81F), 0.006F);
}

TEST_F(Mirrors, LightThroughAWindowIsCountedOnceWithOrWithoutCaustics) {
    show(stage + slab("'glass'", 0.2, 0.3) + sheet("'lamp'", -1, 1) +
         "[[shapes]]\ntype = 'plane'\nrotation = [-90, 0, 0]\nposition = [0, 0, 1]\nmaterial = 'grey'\n"
         "[[cameras]]\nposition = [0, 0, 0.9]\ndirection = [0, 0, 1]\nfov = 2");
    size = {16, 16};
    const float edge = 0.25F / std::sqrt(1.0625F);  // For the form factor of a 1 m square 2 m away
    const vec3 wanted(0.5F * 0.92F * 4 / std::numbers::pi_v<float> * edge * std::atan(edge));
    for (const bool caustics : {false, true}) {
        settings.refracted_caustics = caustics;
        EXPECT_TRUE(is_near(mean_of(reference(512)), wanted, 0.06F)) << caustics;
    }
}

TEST_F(Mirrors, TheOpaqueShareOfGlassBouncesLight) {
    show(stage + sheet("'grey'", -1, 40) + sheet("{ base_color = 0.8, transmission = 0.25, roughness = 0 }", 1, 40) +
         "[[shapes]]\ntype = 'sphere'\nradius = 0.3\nposition = [1, 0, 0]\nmaterial = 'lamp'\n" + narrow_camera);
    size = {16, 16};
    settings.probe_budget = 1024;
    EXPECT_TRUE(is_near(mean_of(settle(16)), mean_of(reference(256)), 0.09F));
}

TEST_F(Mirrors, ALampOutsideTheLobeLaysNoHazeOverDarkGloss) {
    show(stage + sheet("{ base_color = 0, roughness = 0.25 }", -1) + small_lamp("[1, 0, 0]") + narrow_camera);
    size = {16, 16};
    EXPECT_TRUE(is_near(mean_of(settle(16)), mean_of(reference(256)), 0.08F));
}

TEST_F(Mirrors, MetalSeenInGlossKeepsItsLobe) {
    // The far sheet is lit from the side, so it sends the near one much less than a matte sheet would.
    show(stage + sheet("{ base_color = 1, metallic = 1, roughness = 0.05 }", -1, 0.2) +
         sheet("{ base_color = 1, metallic = 1, roughness = 0.4, double_sided = true }", 1, 0.4) +
         small_lamp("[1, 0, 0]") + narrow_camera);
    size = {16, 16};
    EXPECT_TRUE(is_near(mean_of(settle(16)), mean_of(reference(512)), 0.2F));
}

TEST_F(Mirrors, GlassSendsBackTheBounceLightThatItReflects) {
    // In even light, clear glass reflects as much toward the sheet as it keeps from it.
    std::string text = stage + sheet("'grey'", -1, 0.1) + narrow_camera +
                       sheet("{ base_color = 1, transmission = 1, roughness = 0 }", 0.1, 40);
    text.replace(text.find("radiance = 0"), 12, "radiance = 1");
    show(text);
    size = {16, 16};
    EXPECT_TRUE(is_near(mean_of(settle(24)), vec3(0.5F), 0.055F));
}

TEST_F(Mirrors, ALineThatEndsTrappedInGlassShowsNoLampBesideIt) {
    show(stage + light_guide + small_lamp("[-0.893, 0, -2.857]"));  // Straight on from the first reflection
    size = {16, 16};
    settings.mirror_bounces = 1;
    settings.anti_aliasing = AntiAliasing::aliased;
    EXPECT_NEAR(mean_of(settle(1)).g, mean_of(reference(16)).g, 0.01F);
}

TEST_F(Mirrors, LightThatIsTrappedInGlassIsCountedOnce) {
    show(stage + sheet("'grey'", -1, 0.2) + R"(
        [[shapes]]
        type = "box"
        size = [6, 6, 6]
        material = { base_color = 0, specular = 0, nits = 1, double_sided = true }
        [[shapes]]
        type = "box"
        position = [0, 0, -0.4]
        material = "glass"
        [[cameras]]
        position = [0, 0, -0.95]
        fov = 2)");
    size = {16, 16};
    EXPECT_TRUE(is_near(mean_of(reference(256)), vec3(0.5F), 0.05F));
}

TEST_F(Mirrors, ASlabReflectsAtItsFarFaceToo) {
    show(stage + slab("'glass'", -2, -1) + narrow_camera +
         "[[shapes]]\ntype = 'box'\nposition = [0, 0, 1]\nmaterial = 'lamp'\n");
    expect_in_both_modes(vec3(0.08F / 1.04F), 0.03F);
}

TEST_F(Mirrors, AStillFollowsLightThatIsTrappedInGlass) {
    show(stage + light_guide + sheet("'lamp'", -4.01, 0.3));
    const float reflected = 0.0502F;  // At 45 degrees
    expect_in_both_modes(vec3((1 - reflected) / (1 + reflected)), 0.03F);
}

TEST_F(Mirrors, TheFilterKeepsAHighlightWithinItsLobe) {
    show(stage + sheet("{ base_color = 1, metallic = 1, roughness = 0.1 }", -1) + small_lamp("[0, 0, 1]") +
         "[[cameras]]\nfov = 60\n");
    const auto beside = [](const RadianceImage& image) { return mean_of(image, vec2(0), vec2(0.42F, 1)); };
    const vec3 wanted = beside(reference(256));
    EXPECT_TRUE(is_near(beside(settle(2)), wanted, 0.3F));
}

TEST_F(Mirrors, BlendedSheetsCompositeFromFrontToBackInEitherOrder) {
    const auto glowing = [](const char* color, double z) {
        return sheet(fmt::format("{{ base_color = 0, specular = 0, alpha = 0.25, emissive = {} }}", color), z);
    };
    const std::string near = glowing("[1, 0, 0]", -1);
    const std::string far = glowing("[0, 1, 0]", -2);
    for (const std::string& sheets : {near + far, far + near}) {
        show(stage + sheets + sheet("{ base_color = 0, specular = 0, emissive = [0, 0, 1] }", -3) + narrow_camera);
        expect_in_both_modes({0.25F, 0.75F * 0.25F, 0.75F * 0.75F}, 0.025F, 8);
    }
    // The nearest one is exact in every pixel of every frame.
    for (const Float4& pixel : settle(1).pixels) {
        ASSERT_NEAR(pixel[0], 0.25F, 0.002F);
    }
}

TEST_F(Mirrors, AMovingObjectInAStillMirrorLeavesNoGhost) {
    show(stage + sheet("'mirror'", -1) + R"(
        [[cameras]]
        [[shapes]]
        type = "box"
        size = [0.6, 0.6, 0.1]
        material = "lamp"
        interpolation = "linear"
        keys = [{ time = 0, position = [-0.7, 0, 1] }, { time = 0.5, position = [0.9, 0.2, 1] }])");
    EXPECT_LT(ghost_after_motion(), 0.002F);
}

TEST_F(Mirrors, AStillObjectInAMirrorLeavesNoGhostAsTheCameraMoves) {
    show(stage + sheet("'mirror'", -1) + R"(
        [[shapes]]
        type = "box"
        size = [0.6, 0.6, 0.1]
        position = [0, 0, 1]
        material = "lamp"
        [[cameras]]
        interpolation = "linear"
        keys = [{ time = 0, position = [-0.7, 0, 0] }, { time = 0.5, position = [0.9, 0.2, 0] }])");
    EXPECT_LT(ghost_after_motion(), 0.002F);
}

TEST_F(Mirrors, FacingMirrorsShowEachOther) {
    // Each trip between the mirrors moves the line of sight 0.5 m along X, so the lamp is met after four reflections.
    show(stage + R"(
        [[shapes]]
        type = "box"
        size = [10, 1, 0.1]
        position = [0, 0, -0.55]
        repeat = { count = 2, step = [0, 0, 1.1] }
        material = { base_color = 0.5, metallic = 1, roughness = 0 }
        [[shapes]]
        type = "box"
        size = [0.1, 1, 1]
        position = [2.05, 0, 0]
        material = "lamp"
        [[cameras]]
        fov = 1
        direction = [0.5, 0, -1])");
    expect_in_both_modes(vec3(1.0F / 16), 0.05F);
    settings.mirror_bounces = 4;
    EXPECT_TRUE(is_near(mean_of(settle(1)), vec3(1.0F / 16), 0.01F));
}

}  // namespace
}  // namespace dapple
