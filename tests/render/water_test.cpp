#include "render/test_scenes.h"

namespace dapple {
namespace {

constexpr float water_ior = 1.333F;
constexpr vec3 left_after_a_metre{0.4F, 0.7F, 0.9F};

float fresnel(float degrees) {
    const float outside = std::cos(glm::radians(degrees));
    const float inside = std::sqrt(1 - (1 - outside * outside) / (water_ior * water_ior));
    const float across = (outside - water_ior * inside) / (outside + water_ior * inside);
    const float along = (inside - water_ior * outside) / (inside + water_ior * outside);
    return (across * across + along * along) / 2;
}

class Water : public RenderTest {
protected:
    Water() { size = {16, 16}; }

    /// The camera looks at the origin, at an angle from straight down. An unlit bed shows its own colour.
    void show_lake(float degrees, float depth, float bed, float sky, const std::string& keys = "wave_height = 0") {
        const float angle = glm::radians(degrees);
        show(fmt::format(R"(environment = {{ type = "constant", radiance = {} }}
            cameras = [{{ position = [0, {}, {}], look_at = [0, 0, 0], height = {} }}]
            [[shapes]]
            type = "plane"
            size = [200, 200]
            material.water = {{ color = [0.4, 0.7, 0.9], shore = 0.1, {} }}
            [[shapes]]
            type = "plane"
            size = [200, 200]
            position = [0, {}, 0]
            material = {{ unlit = true, base_color = {} }})",
                         sky, 30 * std::cos(angle), 30 * std::sin(angle), 3 * std::cos(angle), keys, -depth, bed));
    }

    void expect_both(const vec3& wanted) {
        const vec3 realtime = mean_of(settle(2));
        worst = std::max({worst, std::abs(realtime.r / wanted.r - 1), std::abs(realtime.b / wanted.b - 1)});
        RecordProperty("worst", fmt::format("{}", worst));
        EXPECT_TRUE(is_near(realtime, wanted, 0.01F));
        EXPECT_TRUE(is_near(mean_of(reference(256)), wanted, 0.02F));
    }

    float worst = 0;
};

TEST_F(Water, ReflectsByFresnelsEquations) {
    for (const float degrees : {1.0F, 45.0F, 70.0F, 85.0F}) {
        show_lake(degrees, 1, 0, 1);
        expect_both(vec3(fresnel(degrees)));
    }
}

TEST_F(Water, AbsorbsAlongTheRefractedRay) {
    for (const auto& [degrees, depth] : {std::pair(1.0F, 0.3F), std::pair(1.0F, 3.0F), std::pair(60.0F, 1.0F)}) {
        show_lake(degrees, depth, 1, 0);
        const float sine = std::sin(glm::radians(degrees)) / water_ior;
        expect_both((1 - fresnel(degrees)) * glm::pow(left_after_a_metre, vec3(depth / std::sqrt(1 - sine * sine))));
    }
}

TEST_F(Water, FadesOutAtTheShore) {
    show_lake(75, 0.002F, 0.2F, 1);
    EXPECT_TRUE(is_near(mean_of(settle(2)), vec3(0.2F), 0.01F));
    show_lake(75, 0.05F, 0, 1);
    EXPECT_TRUE(is_near(mean_of(settle(2)), vec3(fresnel(75) / 2), 0.02F));
}

TEST_F(Water, WavesMoveAndLookAsInThePathTracerUnderUpscaling) {
    size = {64, 64};
    settings.scale = 0.5F;
    show_lake(60, 1, 0, 1, "wave_height = 0.08, wave_length = 6");
    const RadianceImage first = settle(16);
    EXPECT_LT(block_error(first, reference(64)), 0.03);
    const RadianceImage later = play(1, 20);
    EXPECT_GT(block_error(later, first), 0.1);
    EXPECT_LT(block_error(later, reference(64, 20 * frame_seconds)), 0.05);
}

}  // namespace
}  // namespace dapple
