#include <algorithm>
#include <random>

#include "geometry/features.h"
#include "light_passes.h"
#include "material_fixture.h"
#include "shading/lights/emitters.h"
#include "shading/lights/lights.h"

namespace dapple {
namespace {

constexpr double pi = std::numbers::pi;

struct Point {
    vec3 position{0};
    vec3 normal{0};
};

/// Runs the light shaders on a scene that a test builds.
class LightSampling : public DeviceTest {
protected:
    LightSampling() {
        scene.environment = Environment();
        scene.materials = {Material{.emissive = {1, 1, 1}}};
    }

    float between(float least, float most) { return std::uniform_real_distribution(least, most)(chance); }
    vec3 within(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
    Point random_point() { return {within(12), glm::normalize(within(1))}; }

    void add_triangles(const std::vector<vec3>& corners) {
        Primitive primitive;
        for (const vec3& corner : corners) {
            primitive.indices.push_back(static_cast<uint>(primitive.positions.size()));
            primitive.positions.push_back(to_array(corner));
        }
        scene.nodes.push_back({.mesh = static_cast<Index>(scene.meshes.size())});
        scene.meshes.push_back({.primitives = {primitive}});
    }

    /// Of sizes from a millimetre to a metre, turned every way.
    void scatter_triangles(int count) {
        std::vector<vec3> corners;
        for (int triangle = 0; triangle < count; ++triangle) {
            const vec3 center = within(10);
            const float size = std::pow(10.0F, between(-3, 0));
            corners.append_range(std::array{center + within(size), center + within(size), center + within(size)});
        }
        add_triangles(corners);
    }

    void add_lamp(const vec3& position, const Light& light) {
        const Matrix4 place =
            look_at(to_array(dvec3(position)), to_array(dvec3(position + within(1))), 1).world_from_camera;
        scene.nodes.push_back({.matrix = place, .light = static_cast<Index>(scene.lights.size())});
        scene.lights.push_back(light);
    }

    void load() {
        pose = pose_at(scene, 0);
        geometry = std::make_unique<Geometry>(graph, scene, pose, dvec3(0));
        lights = std::make_unique<Lights>(graph, *geometry, pose);
    }

    std::vector<LightAnswer> ask(uint question, const Point& point, int count) {
        graph.set_features(lights->features);
        const Buffer<vec3> inputs = graph.upload(even_points(count));
        const Buffer<LightAnswer> answers = graph.transient<LightAnswer>(count);
        graph.compute("ask", {shaders::light_ask, question}, Threads{answers.count},
                      LightAsk{{.lights = read(*lights)},
                               read(inputs),
                               write(answers),
                               point.position,
                               point.normal,
                               static_cast<uint>(count)});
        return graph.download(answers);
    }

    /// Each triangle that can reach the point has a chance, which is how often it is chosen. Returns the chances' sum.
    double check_triangles(const Point& point) {
        const std::vector<TriangleLight> emitters = find_emitters(*geometry);
        const std::vector<LightAnswer> trails = ask(ASK_TRAIL, point, static_cast<int>(emitters.size()));
        constexpr int draws = 20000;
        std::vector<double> shares(emitters.size());
        for (const LightAnswer& answer : ask(ASK_LOCAL, point, draws)) {
            if (answer.probability > 0) {
                shares.at(answer.leaf & CHILD_INDEX) += 1.0 / draws;
                EXPECT_NEAR(answer.probability / trails[answer.leaf & CHILD_INDEX].probability, 1, 1e-4);
            }
        }
        double sum = 0;
        for (std::size_t index = 0; index < emitters.size(); ++index) {
            const vec3 from = point.position;
            const mat3 corners =
                world_corners(*geometry, emitters[index].instance, emitters[index].triangle) - mat3(from, from, from);
            const bool faces = scene.materials[0].double_sided || glm::determinant(dmat3(corners)) < 0;
            const bool is_above =
                point.normal == vec3(0) || glm::any(glm::greaterThan(point.normal * corners, vec3(0)));
            EXPECT_TRUE(trails[index].probability > 0 || !faces || !is_above) << "triangle " << index;
            EXPECT_NEAR(shares[index], trails[index].probability, 10.0 / draws);
            sum += trails[index].probability;
        }
        return sum;
    }

    /// What each lamp gives to the point.
    [[nodiscard]] std::vector<double> exact_irradiances(const Point& point) const {
        std::vector<double> all;
        for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
            const Light& light = scene.lights[node];
            const dvec3 offset = dvec3(pose.world_from_node[node][3]) - dvec3(point.position);
            const double from_axis = glm::dot(glm::normalize(offset), dvec3(pose.world_from_node[node][2]));
            const double ramp =
                (from_axis - std::cos(light.outer_cone)) / (std::cos(light.inner_cone) - std::cos(light.outer_cone));
            const double cone = light.type == LightType::spot ? std::clamp(ramp, 0.0, 1.0) : 1;
            all.push_back(light.intensity * cone * cone * std::max(glm::dot(offset, dvec3(point.normal)), 0.0) /
                          std::pow(glm::length(offset), 3));
        }
        return all;
    }

    /// The mean and the mean square of the samples' estimates of irradiance.
    static dvec2 moments(const std::vector<LightAnswer>& answers, const vec3& normal) {
        dvec2 sums(0);
        for (const LightAnswer& answer : answers) {
            const double value = answer.light.g * std::max(glm::dot(answer.direction, normal), 0.0F);
            sums += dvec2(value, value * value);
        }
        return sums / static_cast<double>(answers.size());
    }

    std::mt19937 chance{7};  // NOLINT(bugprone-random-generator-seed)
    Scene scene;
    Pose pose;
    std::unique_ptr<Geometry> geometry;
    std::unique_ptr<Lights> lights;
};

TEST_F(LightSampling, ProbabilitiesSumToOneWhereEveryTriangleCanBeSeen) {
    scene.materials[0].double_sided = true;
    for (const int more : {1, 1, 3, 700}) {
        scatter_triangles(more);
        load();
        EXPECT_NEAR(check_triangles({within(12)}), 1, 1e-5);
    }
}

TEST_F(LightSampling, OnlyTrianglesThatCannotReachAPointAreNeverChosen) {
    scatter_triangles(700);
    load();
    for (int trial = 0; trial < 12; ++trial) {
        EXPECT_LE(check_triangles(random_point()), 1 + 1e-5);
    }
}

TEST_F(LightSampling, TrianglesInOnePlaceAndAtEveryScaleAllHaveTrails) {
    scene.materials[0].double_sided = true;
    std::vector<vec3> corners;
    for (int step = 0; step < 160; ++step) {
        const float size = std::pow(0.85F, static_cast<float>(std::min(step, 100)));
        corners.append_range(std::array{vec3(size, 0, 0), vec3(size, size / 8, 0), vec3(size, 0, size / 8)});
    }
    add_triangles(corners);
    load();
    EXPECT_NEAR(check_triangles({vec3(-0.001F)}), 1, 1e-5);
}

TEST_F(LightSampling, MovingTrianglesAreFollowedInATreeOfTheirOwn) {
    scene.materials[0].double_sided = true;
    scatter_triangles(40);
    scatter_triangles(400);
    const AnimationChannel slide{.node = 0, .times = {0, 1}, .values = {0, 0, 0, 1000, 0, 0}};
    scene.animations = {{.channels = {slide}, .playing = true}};
    load();
    ASSERT_NE(lights->features & TWO_LIGHT_TREES, 0U);
    EXPECT_NEAR(check_triangles({within(5)}), 1, 1e-5);

    pose = pose_at(scene, 1);
    geometry->update(graph, pose);
    ASSERT_TRUE(lights->update(graph, pose));
    const Point beside_them{{1000, 0, 0}};
    EXPECT_NEAR(check_triangles(beside_them), 1, 1e-5);
    const auto is_moving = [](const LightAnswer& answer) { return (answer.leaf & CHILD_INDEX) >= 400; };
    EXPECT_GT(std::ranges::count_if(ask(ASK_LOCAL, beside_them, 1000), is_moving), 990);
}

TEST_F(LightSampling, ThousandsOfLampsSumToTheirIrradianceWithLittleNoise) {
    for (int lamp = 0; lamp < 2000; ++lamp) {
        const float outer = between(0.3F, 2);
        add_lamp(within(10), {.type = lamp % 2 == 0 ? LightType::point : LightType::spot,
                              .intensity = std::pow(10.0F, between(-1, 1)),
                              .inner_cone = outer * between(0, 0.9F),
                              .outer_cone = outer});
    }
    load();
    double tree_variance = 0;
    double even_variance = 0;
    for (int trial = 0; trial < 12; ++trial) {
        const Point point{within(9), glm::normalize(within(1))};
        dvec2 exact(0);
        for (const double irradiance : exact_irradiances(point)) {
            exact += dvec2(irradiance, 2000 * irradiance * irradiance);
        }
        const dvec2 found = moments(ask(ASK_LOCAL, point, 40000), point.normal);
        EXPECT_NEAR(found.x / exact.x, 1, 0.02);
        tree_variance += found.y / (exact.x * exact.x) - 1;
        even_variance += exact.y / (exact.x * exact.x) - 1;
    }
    EXPECT_LT(tree_variance, even_variance / 10);
}

TEST_F(LightSampling, ATriangleGivesLambertsIrradianceWithTheDensityThatRaysExpect) {
    // The nearer is sampled by solid angle, and the further by area.
    for (const float height : {0.4F, 30.0F}) {
        const std::vector<vec3> corners{{-1, height, -0.5F}, {2, 1.5F * height, 0}, {0, height, 1}};
        scene.nodes.clear();
        add_triangles(corners);
        load();
        const Point point{vec3(0), {0, 1, 0}};
        double exact = 0;
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const dvec3 from = glm::normalize(dvec3(corners[edge]));
            const dvec3 to = glm::normalize(dvec3(corners[(edge + 1) % 3]));
            exact -= std::acos(glm::dot(from, to)) * glm::normalize(glm::cross(from, to)).y / 2;
        }
        const std::vector<LightAnswer> answers = ask(ASK_LOCAL, point, 100000);
        EXPECT_NEAR(moments(answers, point.normal).x / exact, 1, 0.002);
        for (const LightAnswer& answer : answers) {
            ASSERT_NEAR(answer.pdf_for_rays / answer.pdf, 1, 0.001);
        }
    }
}

TEST_F(LightSampling, EnvironmentSamplesFallAsTheirDensitySays) {
    // Every cell of the upper left quarter is brighter than the mean, so the inverse densities sum to its solid angle.
    RadianceImage map{{64, 32}, std::vector<Float4>(2048)};
    for (uint texel = 0; texel < 2048; ++texel) {
        const float bright = texel == 600 ? 100 : between(8, 12);
        map.pixels[texel] = to_array(vec4(texel % 64 < 32 && texel / 64 < 16 ? bright : 0));
    }
    scene.environment = {.type = EnvironmentType::map, .map = map, .rotation = 1};
    load();
    ASSERT_NE(lights->features & ENVIRONMENT_LIGHT, 0U);
    const std::vector<LightAnswer> answers = ask(ASK_DISTANT, {}, 40000);
    dvec2 sums(0);
    for (const LightAnswer& answer : answers) {
        ASSERT_NEAR(answer.pdf_for_rays / answer.pdf, 1, 0.01);
        sums += dvec2(1, answer.direction.y) / double{answer.pdf};
    }
    EXPECT_NEAR(sums.x / 40000, pi, 0.01 * pi);
    EXPECT_NEAR(sums.y / 40000, pi / 2, 0.01 * pi / 2);
}

}  // namespace
}  // namespace dapple
