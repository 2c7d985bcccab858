#include "temporary_folder.h"
#include "test_scenes.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// A grey floor, seen from just above it: 4 m across, with +X to the right and
/// -Z up.
const std::string floor_view = R"(
    environment = { type = "constant", radiance = 0 }
    [[cameras]]
    position = [0, 0.01, 0]
    rotation = [-90, 0, 0]
    height = 4
    [[shapes]]
    type = "plane"
    size = [20, 20]
    material = "grey"
)";

/// A black sheet over the half of the floor where x is negative.
std::string half_roof(float height) {
    return fmt::format(
        "[[shapes]]\ntype = 'plane'\nsize = [20, 20]\nposition = "
        "[-10, {}, 0]\nmaterial = 'black'\n",
        height);
}

/// From a rectangle of radiance 1 that faces a point, with one corner straight
/// above it.
float corner_irradiance(vec2 sides, float height) {
    const vec2 slant = glm::sqrt(sides * sides + height * height);
    return (sides.x / slant.x * std::atan(sides.y / slant.x) + sides.y / slant.y * std::atan(sides.x / slant.y)) / 2;
}

class LightSources : public RenderTest {
protected:
    LightSources() { size = {40, 40}; }

    /// In the four pixels about a point of the floor.
    static float irradiance_at(const RadianceImage& image, float x, float z) {
        const vec2 place = vec2(x, z) / 4.0F + 0.5F;
        return mean_of(image, place - 0.025F, place + 0.025F).g * pi / 0.5F;
    }

    std::array<RadianceImage, 2> both_modes() { return {reference(256), settle(64)}; }
};

TEST_F(LightSources, AnIesProfileShapesALampAboutItsAxes) {
    // Planes at 0, 90, 180, 270 and 360 degrees, with uneven vertical angles.
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.write("lamp.ies", R"(TILT=NONE
        1 -1 2 3 5 1 2 0 0 0  1 1 0  0 20 40  0 90 180 270 360
        50 50 50  50 40 30  50 30 10  50 20 20  50 50 50)");
    show(floor_view + fmt::format("[[lights]]\ntype = 'point'\nies = '{}'\nposition = [0, 2, "
                                  "0]\nrotation = [-90, 0, 0]",
                                  file.generic_string()));
    const float per_candela = 2 / std::pow(5.0F, 1.5F);
    const float share = (glm::degrees(std::atan(0.5F)) - 20) / 20;
    for (const RadianceImage& image : both_modes()) {
        EXPECT_NEAR(irradiance_at(image, 1, 0) / per_candela, 100, 2);
        EXPECT_NEAR(irradiance_at(image, 0, -1) / per_candela, 80 - 20 * share, 2);
        EXPECT_NEAR(irradiance_at(image, -1, 0) / per_candela, 60 - 40 * share, 2);
        EXPECT_NEAR(irradiance_at(image, 0, 1) / per_candela, 40, 2);
        EXPECT_LT(irradiance_at(image, 1.6F, 1.6F) / per_candela, 0.5);
    }
}

TEST_F(LightSources, BarnDoorsLeaveOnlyWhatIsSeenThroughTheirOpening) {
    const std::string lamp =
        "[[lights]]\ntype = 'rectangle'\nnits = 1\nposition "
        "= [0, 2, 0]\nrotation = [-90, 0, 0]\n";
    // Straight doors end 1 m up. From x = 1 they show only the lamp's half beyond
    // its middle, and from 1.5 nothing.
    show(floor_view + lamp + "barn_door_length = 1");
    const float far_half = 2 * (corner_irradiance({1.5F, 0.5F}, 2) - corner_irradiance({1, 0.5F}, 2));
    for (const RadianceImage& image : both_modes()) {
        EXPECT_NEAR(irradiance_at(image, 0, 0) / (4 * corner_irradiance(vec2(0.5F), 2)), 1, 0.03);
        EXPECT_NEAR(irradiance_at(image, 1, 0) / far_half, 1, 0.1);
        EXPECT_LT(irradiance_at(image, 0, 1.8F), 0.002);
    }
    // Doors at 45 degrees hide nothing within 2.5 m.
    show(floor_view + lamp + "barn_door_length = 1\nbarn_door_angle = 45");
    const float whole = 2 * (corner_irradiance({2.3F, 0.5F}, 2) - corner_irradiance({1.3F, 0.5F}, 2));
    EXPECT_NEAR(irradiance_at(reference(256), 0, 1.8F) / whole, 1, 0.03);
}

TEST_F(LightSources, EachKindOfLightShinesThroughARoofWithItsShadowsOff) {
    const std::vector<std::pair<std::string, float>> lights{
        {"type = 'sun'\nlux = 3", 3},
        {"type = 'point'\ncandela = 8", 2},
        {"type = 'spot'\ncandela = 8\ninner_angle = 20", 2},
        {"type = 'rectangle'\nnits = 1\nsize = [4, 4]", 4 * corner_irradiance(vec2(2), 2)}};
    for (const auto& [keys, irradiance] : lights) {
        const std::string text =
            floor_view + half_roof(0.5F) + "[[lights]]\nposition = [-1.5, 2, 0]\nrotation = [-90, 0, 0]\n" + keys;
        show(text);
        EXPECT_EQ(irradiance_at(reference(16), -1.5F, 0), 0) << keys;
        show(text + "\nshadows = false");
        for (const RadianceImage& image : both_modes()) {
            EXPECT_NEAR(irradiance_at(image, -1.5F, 0) / irradiance, 1, 0.03) << keys;
        }
    }
}

TEST_F(LightSources, ARectangleWithoutShadowsIsCountedOnceWhereRaysCanMeetIt) {
    show(floor_view +
         "[[lights]]\ntype = 'rectangle'\nnits = 1\nsize = [4, 4]\nposition = "
         "[0, 1, 0]\nrotation = [-90, 0, 0]\nshadows = false");
    for (const RadianceImage& image : both_modes()) {
        EXPECT_NEAR(irradiance_at(image, 0, 0) / (4 * corner_irradiance(vec2(2), 1)), 1, 0.03);
    }
}

TEST_F(LightSources, APenumbraWidensWithTheDistanceFromItsBlocker) {
    // A disc of radius r at height H, over an edge at height h, leaves a penumbra
    // of half-width w = r h / (H - h). The light that it lets under the edge is
    // that of a lit strip 2 w / (3 pi) wide.
    for (const float height : {5.0F, 25.0F, 50.0F}) {
        show(floor_view + half_roof(height) +
             "[[lights]]\ntype = 'point'\ncandela = 10000\nradius = 1.5\nposition "
             "= [0, 100, 0]");
        const float strip = 2 * (1.5F * height / (100 - height)) / (3 * pi);
        const auto spilled = [](const RadianceImage& image) {
            return mean_of(image, vec2(0), {0.5F, 1}).g * 2 * pi / 0.5F;
        };
        EXPECT_NEAR(spilled(reference(256)) / strip, 1, 0.03) << height;
        EXPECT_NEAR(spilled(settle(32)), strip, 0.1 * strip + 0.02) << height;  // A fifth of a pixel
    }
}

}  // namespace
}  // namespace dapple
