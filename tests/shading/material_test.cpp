// The material model against closed forms.
#include <algorithm>

#include "expectations.h"
#include "geometry/features.h"
#include "material_fixture.h"

namespace dapple {
namespace {

using enum TextureSlot;
using Texel = std::array<std::uint8_t, 4>;
constexpr double pi = std::numbers::pi;
constexpr vec3 overhead{0, 0, 1};

Material lambert(const Float4& color = {1, 1, 1, 1}) {
    return {.base_color = color, .metallic = 0, .specular = 0};
}

Material glass(bool solid) {
    return {.metallic = 0, .roughness = 0, .transmission = 1, .solid = solid};
}

Material every_layer() {
    return {.base_color = {0.8F, 0.3F, 0.002F, 1},
            .metallic = 0.3F,
            .roughness = 0.4F,
            .emissive = {1, 1, 1},
            .ior = 1.7F,
            .specular = 0.8F,
            .specular_color = {1, 0.5F, 2},
            .transmission = 0.4F,
            .solid = true,
            .dispersion = 1,
            .clearcoat = 0.7F,
            .clearcoat_roughness = 0.2F,
            .sheen_color = {0.1F, 0.3F, 0.5F},
            .sheen_roughness = 0.6F,
            .anisotropy = 0.5F,
            .anisotropy_rotation = 1,
            .iridescence = 0.6F,
            .diffuse_transmission = 0.3F,
            .diffuse_transmission_color = {0.2F, 0.7F, 0.1F}};
}

testing::AssertionResult is_close(const vec3& actual, const dvec3& expected, double share = 1e-3) {
    return is_near((dvec3(actual) - expected) / (glm::abs(expected) + 1e-3), {0, 0, 0}, share)
           << " (relative), where " << actual.x << ' ' << actual.y << ' ' << actual.z << " should be " << expected.x
           << ' ' << expected.y << ' ' << expected.z;
}

class Surface : public MaterialFixture {
protected:
    struct Options {
        vec3 wi = overhead;
        bool drops_sharp_lobes = false;
        bool reloads = false;  ///< Takes the Bsdf that the last description stored
        bool own_features = false;
    };

    /// Unless asked otherwise, every lobe is compiled in, so that tests share their pipelines.
    Description describe(const Site& site, const Options& options) {
        constexpr uint all = ROUGH_TRANSMISSION * 2 - SPECULAR;
        graph.set_features(materials->features | (options.own_features ? 0 : all));
        if (!options.reloads) {
            stored = graph.filled<uint>(STORED_STRIDE * (packed_bsdf_words(graph.features()) + 1), untouched);
        }
        const Buffer<Description> result = graph.transient<Description>(1);
        graph.compute("describe", shaders::material_describe, Threads{1},
                      MaterialDescribe{read(*materials), write(stored), write(result), site, options.wi,
                                       options.drops_sharp_lobes ? 1U : 0U, options.reloads ? 1U : 0U});
        return graph.download(result)[0];
    }

    Description seen(const Material& material, const vec3& wo = overhead, const vec3& wi = overhead) {
        use({material});
        return describe(site_at(wo), {.wi = wi});
    }

    /// Gives the material a map that is one row of texels.
    Material mapped(Material material, TextureSlot slot, const std::vector<Texel>& texels) {
        material.texture(slot).image = static_cast<Index>(scene.images.size());
        scene.images.push_back({.size = {static_cast<uint>(texels.size()), 1}, .levels = {{}}});
        for (const Texel& texel : texels) {
            scene.images.back().levels[0].append_range(texel);
        }
        return material;
    }

    static void expect_alike(const Description& actual, const Description& expected, double share) {
        for (const auto part : {&Description::diffuse_albedo, &Description::specular_albedo, &Description::value,
                                &Description::reflected, &Description::refracted, &Description::emission}) {
            EXPECT_TRUE(is_close(actual.*part, expected.*part, share));
        }
        EXPECT_LT(glm::distance(actual.normal, expected.normal), share);
        EXPECT_NEAR(actual.roughness, expected.roughness, share);
        EXPECT_NEAR(actual.eta, expected.eta, share);
    }

    static constexpr uint untouched = 0xABCDEF01;
    Buffer<uint> stored;
};

TEST_F(Surface, WithoutMetalOrSpecularItIsLambertFromEitherSide) {
    const dvec3 albedo{0.7, 0.05, 0.002};
    const Material material = lambert({0.7F, 0.05F, 0.002F, 1});
    EXPECT_TRUE(is_close(seen(material, direction_at(0.1), direction_at(0.6, 3)).value, albedo * 0.6 / pi, 5e-4));
    EXPECT_TRUE(is_close(seen(material, -overhead, direction_at(-0.6)).value, albedo * 0.6 / pi, 5e-4));
    EXPECT_EQ(seen(material, overhead, direction_at(-0.6)).value, vec3(0));
    EXPECT_EQ(materials->features, 0U);
}

TEST_F(Surface, SmoothWhiteMetalReflectsEverything) {
    const Description mirror = seen({.roughness = 0}, direction_at(0.3));
    EXPECT_TRUE(is_near(mirror.reflected, {1, 1, 1}, 1e-6));
    EXPECT_LT(glm::distance(mirror.reflected_direction, direction_at(0.3, pi)), 1e-6);
    EXPECT_EQ(mirror.diffuse_albedo, vec3(0));
}

TEST_F(Surface, ADielectricReflectsByItsIndexAndLeavesTheRestToItsBase) {
    const Description plastic = seen({.metallic = 0, .roughness = 0});
    EXPECT_TRUE(is_close(plastic.reflected, dvec3(0.04)));
    EXPECT_TRUE(is_close(plastic.diffuse_albedo, dvec3(0.96)));
    EXPECT_TRUE(is_close(seen({.metallic = 0, .roughness = 0, .ior = 2}).reflected, dvec3(1.0 / 9)));
    const Material tinted{.metallic = 0, .roughness = 0, .specular = 0.5F, .specular_color = {1, 0.5F, 50}};
    EXPECT_TRUE(is_close(seen(tinted).reflected, {0.02, 0.01, 0.5}));
}

TEST_F(Surface, AHighlightPeaksAtFresnelOverFourPiAlphaSquared) {
    const double alpha = 0.1 * 0.1;
    EXPECT_TRUE(is_close(seen({.base_color = {1, 0.5F, 0.1F, 1}, .roughness = 0.1F}).value,
                         dvec3(1, 0.5, 0.1) / (4 * pi * alpha * alpha), 0.005));
}

TEST_F(Surface, AnisotropyStretchesAHighlightAlongTheTurnedTangent) {
    // GGX falls to a quarter where the facet's slope is alpha: here 0.01 across, and 0.0496 along.
    const Material brushed{.roughness = 0.1F, .anisotropy = 0.2F, .anisotropy_rotation = 0.5F};
    const dvec3 peak = seen(brushed).value;
    const auto toward = [](double slope, double azimuth) {
        return direction_at(std::cos(2 * std::atan(slope)), azimuth);
    };
    EXPECT_TRUE(is_close(seen(brushed, overhead, toward(0.0496, 0.5)).value, peak / 4.0, 0.01));
    EXPECT_TRUE(is_close(seen(brushed, overhead, toward(0.01, 0.5 + pi / 2)).value, peak / 4.0, 0.01));
}

TEST_F(Surface, GlassObeysSnellAndFresnel) {
    // At Brewster's angle one polarisation is not reflected, and the other by ((n^2 - 1) / (n^2 + 1))^2.
    const double brewster = std::atan(1.5);
    const double reflectance = 0.5 * std::pow(1.25 / 3.25, 2);
    const Description outside = seen(glass(true), direction_at(std::cos(brewster)));
    EXPECT_TRUE(is_close(outside.reflected, dvec3(reflectance)));
    EXPECT_TRUE(is_close(outside.refracted, dvec3(1 - reflectance)));
    EXPECT_LT(glm::distance(outside.refracted_direction, direction_at(-std::sin(brewster), pi)), 1e-5);
    EXPECT_FLOAT_EQ(outside.eta, 1.5F);

    const Description inside = seen(glass(true), outside.refracted_direction);
    EXPECT_TRUE(is_close(inside.reflected, dvec3(reflectance)));
    EXPECT_LT(glm::distance(inside.refracted_direction, direction_at(std::cos(brewster))), 1e-5);
}

TEST_F(Surface, PastTheCriticalAngleGlassReflectsEverything) {
    const double critical = std::sqrt(1 - 1 / 2.25);
    EXPECT_TRUE(is_close(seen(glass(true), direction_at(0.001 - critical)).reflected, dvec3(1)));
    EXPECT_EQ(seen(glass(true), direction_at(0.001 - critical)).refracted, vec3(0));
    EXPECT_GT(seen(glass(true), direction_at(-0.01 - critical)).refracted.g, 0.3F);
}

TEST_F(Surface, ASheetTintsOnceAndDoesNotBendWhileASolidTintsByHalves) {
    Material material = glass(false);
    material.base_color = {0.25F, 0.81F, 1, 1};
    EXPECT_TRUE(is_close(seen(material, -overhead).refracted, 0.96 * dvec3(0.25, 0.81, 1)));
    EXPECT_LT(glm::length(seen(material, direction_at(0.4)).refracted_direction + direction_at(0.4)), 1e-6);
    material.solid = true;
    EXPECT_TRUE(is_close(seen(material).refracted, 0.96 * dvec3(0.5, 0.9, 1)));
}

TEST_F(Surface, AVolumeLeavesItsAttenuationColorAfterItsDistance) {
    Material material = glass(true);
    material.attenuation_color = {0.5F, 1, 0};
    material.attenuation_distance = 0.25F;
    EXPECT_TRUE(is_close(glm::exp(-0.25F * seen(material).absorption), {0.5, 1, 0}));
    material.solid = false;
    EXPECT_EQ(seen(material).absorption, vec3(0));
}

TEST_F(Surface, ASolidWithTheIndexOfAirBendsNothingYetIsNotASheet) {
    Material smoke = glass(true);
    smoke.ior = 1;
    smoke.roughness = 0.5F;
    const Description entered = seen(smoke, direction_at(0.8));
    EXPECT_NE(entered.eta, 1);
    EXPECT_TRUE(is_close(entered.refracted, dvec3(1)));
    EXPECT_LT(glm::length(entered.refracted_direction + direction_at(0.8)), 1e-3);
}

TEST_F(Surface, DispersionSpreadsTheIndexByTheAbbeNumber) {
    Material prism = glass(true);
    prism.dispersion = 2;  // An Abbe number of 10, so blue's index is red's plus (1.5 - 1) / 10
    use({prism});
    vec3 iors(0);
    for (const Scattered& sample : scatter(site_at(direction_at(0.6)), SAMPLE_ALL, even_points(32))) {
        if (sample.through_glass != 0) {
            iors = glm::mix(iors, vec3(-0.8F / sample.direction.x), glm::greaterThan(sample.weight, vec3(0)));
        }
    }
    EXPECT_TRUE(is_near(iors, {1.475, 1.5, 1.525}, 1e-4));

    Site blue = site_at(direction_at(0.6));
    blue.throughput = {0, 0, 3};
    const Scattered onward = scatter(blue, SAMPLE_ALL, {vec3(0.1F)})[0];
    EXPECT_NEAR(-0.8 / onward.direction.x, 1.525, 1e-4);
    EXPECT_NEAR(onward.weight.b, 1, 1e-4);
}

TEST_F(Surface, AQuarterWaveFilmCancelsTheReflectionOfGreen) {
    const float ior = std::sqrt(1.5F);
    Material lens{.metallic = 0, .roughness = 0, .iridescence = 1, .iridescence_ior = ior};
    lens.iridescence_thickness = {0, 540 / (4 * ior)};
    const vec3 coated = seen(lens).reflected;
    EXPECT_LT(coated.g, 0.001F);
    EXPECT_GT(coated.b, 0.002F);
    lens.iridescence_thickness = {0, 0};
    EXPECT_TRUE(is_close(seen(lens).reflected, dvec3(0.04)));
}

TEST_F(Surface, ACoatReflectsFourPercentAndDimsWhatIsBelowByAsMuch) {
    Material material = lambert();
    material.clearcoat = 1;
    material.emissive = {1, 2, 3};
    const Description coated = seen(material);
    EXPECT_TRUE(is_close(coated.reflected, dvec3(0.04)));
    EXPECT_TRUE(is_close(coated.diffuse_albedo, dvec3(0.96)));
    EXPECT_TRUE(is_close(coated.emission, 0.96 * dvec3(1, 2, 3)));
    EXPECT_EQ(coated.roughness, 0);
}

TEST_F(Surface, DiffuseTransmissionIsLambertOnTheFarSide) {
    Material leaf = lambert();
    leaf.diffuse_transmission = 0.25F;
    leaf.diffuse_transmission_color = {0.2F, 0.8F, 0};
    EXPECT_TRUE(is_close(seen(leaf, overhead, direction_at(-0.5)).value, 0.25 * dvec3(0.2, 0.8, 0) * 0.5 / pi));
    EXPECT_TRUE(is_close(seen(leaf).value, dvec3(0.75 / pi)));
}

TEST_F(Surface, SpecularGlossinessGivesTheReflectanceAndSmoothnessOutright) {
    const Material material{.roughness = 0, .specular_color = {0.5F, 0.25F, 0.1F}, .specular_glossiness = true};
    EXPECT_TRUE(is_close(seen(material).reflected, {0.5, 0.25, 0.1}));
    EXPECT_TRUE(is_close(seen(material).diffuse_albedo, dvec3(0.5)));
    EXPECT_NEAR(seen(mapped(material, specular_color, {{255, 255, 255, 51}})).roughness, 0.8, 1e-3);
}

TEST_F(Surface, OnlyTheFrontOfASingleSidedTriangleEmits) {
    Material lamp{.emissive = {1e6F, 2, 0}};
    EXPECT_EQ(seen(lamp).emission, vec3(1e6F, 2, 0));
    EXPECT_EQ(seen(lamp, -overhead).emission, vec3(0));
    lamp.double_sided = true;
    EXPECT_EQ(seen(lamp, -overhead).emission, vec3(1e6F, 2, 0));
}

TEST_F(Surface, AnUnlitMaterialShowsItsColorsAndReflectsNothing) {
    use({{.base_color = {0.5F, 0.2F, 1, 1}, .emissive = {1, 1, 1}, .unlit = true}});
    Site site = site_at(direction_at(0.2));
    site.color = {1, 0.5F, 0.25F, 1};
    const Description unlit = describe(site, {});
    EXPECT_TRUE(is_close(unlit.unlit_color, {0.5, 0.1, 0.25}));
    EXPECT_EQ(unlit.diffuse_albedo + unlit.specular_albedo + unlit.emission, vec3(0));
    EXPECT_EQ(seen(lambert()).unlit_color, vec3(0));
}

TEST_F(Surface, ACutoutIsTestedAtFullResolutionAndABlendIsFiltered) {
    Material material = mapped(lambert(), base_color, {{9, 9, 9, 255}, {9, 9, 9, 0}, {9, 9, 9, 0}, {9, 9, 9, 0}});
    const auto coverage = [&](AlphaMode mode, float u) {
        material.alpha_mode = mode;
        use({material});
        Site site = site_at(overhead);
        site.uv = {u, 0.5F};
        site.footprint = 8;
        return describe(site, {}).coverage;
    };
    EXPECT_EQ(coverage(AlphaMode::opaque, 0.6F), 1);
    EXPECT_EQ(coverage(AlphaMode::mask, 0.125F), 1);
    EXPECT_EQ(coverage(AlphaMode::mask, 0.6F), 0);
    EXPECT_NEAR(coverage(AlphaMode::blend, 0.6F), 0.25, 0.003);
}

TEST_F(Surface, EachMapScalesItsFactorByTheChannelThatGltfNames) {
    const Texel texel{204, 153, 102, 51};
    const vec4 linear{0.8F, 0.6F, 0.4F, 0.2F};
    const vec3 srgb{0.603827F, 0.318547F, 0.132868F};
    Material material = every_layer();
    Material expected = material;
    for (const TextureSlot slot :
         {base_color, metallic_roughness, emissive, specular, specular_color, transmission, clearcoat,
          clearcoat_roughness, sheen_color, sheen_roughness, anisotropy, iridescence, iridescence_thickness,
          diffuse_transmission, diffuse_transmission_color}) {
        material = mapped(material, slot, {texel});
    }
    expected.base_color = to_array(to_glm(expected.base_color) * vec4(srgb, 1));
    for (Float3* color :
         {&expected.emissive, &expected.specular_color, &expected.sheen_color, &expected.diffuse_transmission_color}) {
        *color = to_array(to_glm(*color) * srgb);
    }
    for (float* factor : {&expected.transmission, &expected.clearcoat, &expected.iridescence}) {
        *factor *= linear.r;
    }
    for (float* factor : {&expected.specular, &expected.sheen_roughness, &expected.diffuse_transmission}) {
        *factor *= linear.a;
    }
    expected.roughness *= linear.g;
    expected.clearcoat_roughness *= linear.g;
    expected.metallic *= linear.b;
    expected.anisotropy *= linear.b;
    expected.anisotropy_rotation += std::atan2(2 * linear.g - 1, 2 * linear.r - 1);
    expected.iridescence_thickness[1] = 100 + 300 * linear.g;
    const vec3 wo = direction_at(0.7);
    const vec3 wi = direction_at(0.6, 3);
    expect_alike(seen(material, wo, wi), seen(expected, wo, wi), 0.003);
}

TEST_F(Surface, NormalMapsTiltTheBaseAndTheCoatApart) {
    Material material = lambert();
    material.normal_scale = 0.5F;
    material.clearcoat = 1;
    material = mapped(mapped(material, normal, {{204, 102, 255, 255}}), clearcoat_normal, {{153, 153, 255, 255}});
    const Description front = seen(material);
    EXPECT_TRUE(is_close(front.normal, glm::normalize(dvec3(0.3, -0.1, 1))));
    EXPECT_TRUE(is_close(front.reflected_direction, glm::reflect(dvec3(0, 0, -1), glm::normalize(dvec3(0.2, 0.2, 1)))));
    EXPECT_TRUE(is_close(seen(material, -overhead).normal, -front.normal));
}

TEST_F(Surface, BumpsTooSmallToSeeBecomeRoughness) {
    use({mapped({.roughness = 0}, normal, {{153, 128, 252, 255}, {102, 128, 252, 255}})});
    Site site = site_at(overhead);
    EXPECT_EQ(describe(site, {}).roughness, 0);
    site.footprint = 4;
    const Description far = describe(site, {});
    EXPECT_NEAR(far.roughness * far.roughness, 0.2, 0.005);  // The slopes are 0.2 either way
    EXPECT_GT(far.normal.z, 0.999F);
}

TEST_F(Surface, AMirrorWhoseNormalFacesAwayStillReflectsAboveItsTriangle) {
    use({{.roughness = 0}});
    Site site = site_at(direction_at(0.2));
    site.normal = direction_at(0.7, pi);
    const Description bent = describe(site, {});
    EXPECT_GT(glm::dot(bent.normal, site.wo), 0);
    EXPECT_GT(glm::reflect(-site.wo, bent.normal).z, 0);
    EXPECT_TRUE(is_close(mean_weight(scatter(site, SAMPLE_ALL, even_points(8))), dvec3(1)));
}

TEST_F(Surface, TheSharpBranchesAndWhatIsLeftSumToTheWhole) {
    std::vector<Material> list(2, every_layer());
    list[0].clearcoat_roughness = 0;
    list[1].roughness = list[1].anisotropy = 0;
    use(list);
    for (const uint material : {0U, 1U}) {
        const Site site = site_at(direction_at(0.5), material);
        const Description whole = describe(site, {});
        const Description rest = describe(site, {.drops_sharp_lobes = true});
        EXPECT_GT(whole.reflected.g, 0.01F);
        EXPECT_TRUE(is_close(rest.specular_albedo + whole.reflected + whole.refracted, whole.specular_albedo));
        EXPECT_EQ(rest.reflected + rest.refracted, vec3(0));
        EXPECT_GT(rest.roughness, SHARP_ROUGHNESS);
        expect_alike(describe(site, {.reloads = true}), rest, 0.002);
    }
}

TEST_F(Surface, AStoredBsdfComesBackAlikeFromExactlyTheWordsCounted) {
    const Material plastic{.base_color = {0.7F, 0.05F, 0.002F, 1}, .metallic = 0.25F, .roughness = 0.3F};
    for (const Material& material : {lambert(plastic.base_color), plastic, every_layer()}) {
        use({material});
        Site site = site_at(direction_at(-0.8));
        site.normal = direction_at(0.98, 1);
        site.color = {0.9F, 0.7F, 0.6F, 1};
        Options options{.wi = direction_at(-0.7, 3), .own_features = material.clearcoat == 0};
        const Description before = describe(site, options);
        const std::vector<uint> words = graph.download(stored);
        for (uint index = 0; index < words.size(); ++index) {
            const bool counted = index % STORED_STRIDE == STORED_INDEX && index + STORED_STRIDE < words.size();
            EXPECT_EQ(words[index] != untouched, counted) << index;
        }
        options.reloads = true;
        expect_alike(describe(site, options), before, 0.002);
    }
}

TEST_F(Surface, TheCoarseBsdfKeepsTheAlbedoOfAMappedMaterial) {
    const Material material =
        mapped(mapped({}, base_color, {{200, 90, 30, 255}}), metallic_roughness, {{0, 150, 60, 0}});
    const Description fine = seen(material, direction_at(0.5));
    EXPECT_TRUE(is_close(fine.coarse_albedo, fine.diffuse_albedo + fine.specular_albedo));
}

TEST_F(Surface, WhatNoMeshUsesOrCannotShowCostsNothing) {
    use({mapped(lambert(), clearcoat_normal, {{1, 2, 3, 4}})});
    scene.materials.push_back(mapped(every_layer(), base_color, {{1, 2, 3, 4}}));
    EXPECT_EQ(Materials(graph, scene, 0).features, 0U);
}

}  // namespace
}  // namespace dapple
