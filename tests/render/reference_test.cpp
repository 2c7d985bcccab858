#include <numbers>

#include "dapple/error.h"
#include "test_scenes.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// A grey floor, and a camera that looks straight down at a small patch of it.
const std::string floor_patch = R"(
    [[shapes]]
    type = "plane"
    size = [100, 100]
    material = "grey"
    [[cameras]]
    position = [0, 0.5, 0]
    rotation = [-90, 0, 0]
    height = 0.01
)";
const std::string darkness = "environment = { type = 'constant', radiance = 0 }\n";

class Reference : public RenderTest {
protected:
    Reference() { size = {16, 16}; }
};

TEST_F(Reference, AClosedGlowingBoxSumsTheGeometricSeries) {
    show(darkness + R"(
        shapes = [{ type = "box", material = { base_color = 0.8, specular = 0, emissive = [1, 0.5, 0.25], double_sided = true } }]
        cameras = [{ position = [0, 0, 0.3] }])");
    EXPECT_TRUE(is_near(mean_of(reference(128)), vec3(1, 0.5F, 0.25F) / 0.2F, 0.015F));
}

TEST_F(Reference, ASquareLampGivesItsFormFactor) {
    show(darkness +
         "lights = [{ type = 'rectangle', nits = 3, size = [2, 2], position = [0, 1, 0], rotation = [-90, 0, 0] }]" +
         floor_patch);
    const float form_factor = 4 / pi * std::atan(1 / std::numbers::sqrt2_v<float>) / std::numbers::sqrt2_v<float>;
    EXPECT_TRUE(is_near(mean_of(reference(64)), vec3(0.5F * 3 * form_factor), 0.005F));
}

TEST_F(Reference, APointLightFallsWithTheSquareOfDistanceAndTheCosine) {
    show(darkness + "lights = [{ type = 'point', candela = 50, position = [3, 4, 0] }]" + floor_patch);
    EXPECT_TRUE(is_near(mean_of(reference(4)), vec3(0.5F * 50 * 0.8F / (pi * 25)), 0.003F));
}

TEST_F(Reference, ASunAndAUniformSkyAddUp) {
    show(R"(environment = { type = "constant", radiance = [1, 2, 3] }
            lights = [{ type = "sun", lux = 10, direction = [3, -4, 0] }])" +
         floor_patch);
    EXPECT_TRUE(is_near(mean_of(reference(16)), 0.5F * (vec3(1, 2, 3) + 8 / pi), 0.003F));
}

TEST_F(Reference, TheDefaultSkyAtNoonGivesAboutAHundredThousandLux) {
    show("environment = { type = 'sky', sun_elevation = 80 }" + floor_patch);
    EXPECT_TRUE(is_near(mean_of(reference(16)) * pi / 0.5F, vec3(110000), 0.15F));
}

TEST_F(Reference, AMapFacesAsInBlenderAndTurnsCounterClockwise) {
    const auto mapped = scene_from("cameras = [{ direction = [0, 0, 1], fov = 10 }]");
    Environment& environment = mapped->environment.emplace(Environment{.type = EnvironmentType::map});
    environment.map = {{16, 1}, std::vector<Float4>(16, {0, 0, 0, 1})};
    std::fill_n(environment.map.pixels.begin() + 10, 4, Float4{1, 0, 0, 1});  // u = 0.75 is +Z
    std::fill_n(environment.map.pixels.begin() + 14, 2, Float4{0, 1, 0, 1});  // u = 1 is -X
    std::fill_n(environment.map.pixels.begin(), 2, Float4{0, 1, 0, 1});
    show(mapped);
    EXPECT_TRUE(is_near(mean_of(reference(1)), {1, 0, 0}, 0.001F));
    environment.rotation = pi / 2;  // Takes -X to +Z
    show(mapped);
    EXPECT_TRUE(is_near(mean_of(reference(1)), {0, 1, 0}, 0.001F));
}

TEST_F(Reference, TheSameSeedRepeatsExactlyAndAnotherDoesNot) {
    show(room + ceiling_lamp);
    const RadianceImage first = reference(8);
    settings.strict = true;
    EXPECT_EQ(reference(8).pixels, first.pixels);
    settings.seed = 1;
    EXPECT_NE(reference(8).pixels, first.pixels);
}

TEST_F(Reference, ARoomLooksTheSameAtAnyScaleAndFarFromTheOrigin) {
    show(room + ceiling_lamp);
    const RadianceImage truth = reference(256);
    for (const auto& [scale, shift] : {std::pair(1e-3, 0.0), {1e3, 0.0}, {1.0, 1e6}}) {
        const auto moved = scene_from(room + ceiling_lamp);
        for (Node& node : moved->nodes) {
            ++node.parent;
        }
        moved->nodes.insert(moved->nodes.begin(),
                            Node{.translation = {shift, 0, -shift}, .scale = {scale, scale, scale}});
        moved->lights[0].intensity *= static_cast<float>(scale * scale);
        moved->lights[0].radius *= static_cast<float>(scale);
        show(moved);
        EXPECT_LT(block_error(reference(256), truth), 0.02F) << scale << " " << shift;
    }
}

TEST_F(Reference, OnlyAModelWithoutItsOwnLightingGetsTheSky) {
    const std::string glow =
        "shapes = [{{ type = 'sphere', radius = {}, material = {{ specular = 0, nits = 1 }} }}, "
        "{{ type = 'box', material = 'grey' }}]\ncameras = [{{ position = [0, 5, 0], direction = [0, 1, 1] }}]";
    show(fmt::format(fmt::runtime(glow), 0.02));
    EXPECT_GT(mean_of(reference(1)).b, 0.01F);
    show(fmt::format(fmt::runtime(glow), 0.6));
    EXPECT_EQ(mean_of(reference(1)), vec3(0));
}

TEST_F(Reference, AnAbandonedPictureLeavesTheRendererWhole) {
    show(room + ceiling_lamp);
    const RadianceImage usual = reference(8);
    settings.mode = Mode::reference;
    EXPECT_THROW(renderer().render(frame_at(0), settings, [](double) { throw Error("stop"); }), Error);
    EXPECT_THROW(renderer().radiance(), Error);
    EXPECT_EQ(reference(8).pixels, usual.pixels);
}

TEST_F(Reference, ImpossibleRequestsAreRefused) {
    show(room + ceiling_lamp);
    Frame frame = frame_at(0);
    frame.size = {0, 4};
    EXPECT_THROW(renderer().render(frame, settings), Error);
    frame = frame_at(0);
    frame.viewpoint.world_from_camera = {};
    EXPECT_THROW(renderer().render(frame, settings), Error);
    settings.scale = 0;
    EXPECT_THROW(renderer().render(frame_at(0), settings), Error);
}

}  // namespace
}  // namespace dapple
