// What every lobe must satisfy, each compiled with only the features that it needs.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "expectations.h"
#include "material_fixture.h"

namespace dapple {
namespace {

constexpr double pi = std::numbers::pi;
constexpr std::array samplers{SAMPLE_ALL, SAMPLE_DIFFUSE, SAMPLE_SPECULAR};

/// A white material. Tests give every layer of it the same roughness.
struct Lobe {
    Material material;
    double furnace_tolerance = 0.006;
};

void PrintTo(const Lobe& lobe, std::ostream* stream) {
    *stream << lobe.material.name;
}

std::vector<Lobe> all_lobes() {
    return {
        {{.name = "Lambert", .metallic = 0, .specular = 0}, 1e-5},
        {{.name = "Metal"}},
        {{.name = "Dielectric", .metallic = 0}, 0.008},
        {{.name = "HalfMetal", .metallic = 0.5F, .ior = 2.4F, .specular = 0.7F}},
        {{.name = "Anisotropy", .anisotropy = 0.8F, .anisotropy_rotation = 0.3F}, 0.008},
        {{.name = "Clearcoat", .clearcoat = 1}, 0.008},
        {{.name = "Sheen", .metallic = 0, .specular = 0, .sheen_color = {1, 1, 1}}, 0.015},
        {{.name = "Iridescence", .metallic = 0, .iridescence = 1}, 0.008},
        {{.name = "DiffuseTransmission", .metallic = 0, .diffuse_transmission = 0.4F}, 0.008},
        {{.name = "ThinGlass", .metallic = 0, .transmission = 1}, 1e-3},
        {{.name = "SolidGlass", .metallic = 0, .transmission = 1, .solid = true}, 1e-3},
        {{.name = "Dispersion", .metallic = 0, .transmission = 1, .solid = true, .dispersion = 5}, 0.01},
        {{.name = "AllLayers",
          .metallic = 0.3F,
          .transmission = 0.5F,
          .solid = true,
          .clearcoat = 0.8F,
          .sheen_color = {0.5F, 0.5F, 0.5F},
          .anisotropy = 0.5F,
          .diffuse_transmission = 0.3F},
         0.012},
    };
}

/// Bins of equal steps in both angles over the whole sphere.
struct SphereBins {
    static constexpr int rings = 18;
    static constexpr int sectors = 16;
    static constexpr int fineness = 14;  // Points of integration along each side of a bin

    SphereBins() {
        const double step = pi / (rings * fineness);
        const double turn = 2 * pi / (sectors * fineness);
        for (int ring = 0; ring < rings * fineness; ++ring) {
            for (int sector = 0; sector < sectors * fineness; ++sector) {
                directions.push_back(direction_at(std::cos((ring + 0.5) * step), (sector + 0.5) * turn));
                areas.push_back((std::cos(ring * step) - std::cos((ring + 1) * step)) * turn);
                bins.push_back(bin_of(directions.back()));
            }
        }
    }

    static int bin_of(const vec3& direction) {
        const auto ring = static_cast<int>(std::acos(std::clamp(direction.z, -1.0F, 1.0F)) / pi * rings);
        const auto sector = static_cast<int>((std::atan2(direction.y, direction.x) / (2 * pi) + 1) * sectors);
        return std::min(ring, rings - 1) * sectors + sector % sectors;
    }

    /// Pearson's statistic, in standard deviations above its mean. `values` belong to `directions`.
    [[nodiscard]] double chi_square(const std::vector<Scattered>& samples, const std::vector<Scattered>& values,
                                    uint sampler) const {
        std::vector<double> observed(rings * sectors);
        std::vector<double> expected(rings * sectors);
        for (const Scattered& sample : samples) {
            observed[bin_of(sample.direction)] += sample.pdf > 0 ? 1 : 0;
        }
        for (std::size_t index = 0; index < values.size(); ++index) {
            expected[bins[index]] += values[index].pdfs[sampler] * areas[index] * static_cast<double>(samples.size());
        }
        // Bins that expect too few are pooled. The pool starts with a few of each, in case nothing joins it.
        constexpr double fewest = 10;
        dvec2 pool(fewest);
        double sum = 0;
        double freedom = 1;
        for (std::size_t bin = 0; bin < observed.size(); ++bin) {
            if (expected[bin] < fewest) {
                pool += dvec2(observed[bin], expected[bin]);
            } else {
                sum += std::pow(observed[bin] - expected[bin], 2) / expected[bin];
                ++freedom;
            }
        }
        return (sum + std::pow(pool.x - pool.y, 2) / pool.y - freedom) / std::sqrt(2 * freedom);
    }

    std::vector<vec3> directions;
    std::vector<double> areas;
    std::vector<int> bins;
};

std::vector<vec3> random_points(int count) {
    std::mt19937 generator(1);
    const auto next = [&] { return std::ldexp(static_cast<float>(generator() >> 8U), -24); };
    std::vector<vec3> points(count);
    std::ranges::generate(points, [&] { return vec3{next(), next(), next()}; });
    return points;
}

class Lobes : public MaterialFixture, public testing::WithParamInterface<Lobe> {
protected:
    /// One site for each roughness and cosine. Only a solid differs from behind, so the others are seen from the front.
    std::vector<Site> sites(Material material, const std::vector<float>& roughnesses,
                            const std::vector<double>& cosines) {
        std::vector<Material> list;
        std::vector<Site> result;
        for (const float roughness : roughnesses) {
            for (const double cosine : cosines) {
                if (cosine > 0 || material.solid) {
                    result.push_back(site_at(direction_at(cosine, 0.9), static_cast<uint>(list.size())));
                }
            }
            material.roughness = material.clearcoat_roughness = material.sheen_roughness = roughness;
            list.push_back(material);
        }
        use(list);
        return result;
    }

    [[nodiscard]] std::string label(const Site& site) const {
        return fmt::format("roughness {}, cosine {}", scene.materials[site.material].roughness, site.wo.z);
    }

    static Material colored() {
        Material material = GetParam().material;
        material.base_color = {0.9F, 0.5F, 0.1F, 1};
        material.diffuse_transmission_color = {0.2F, 0.8F, 0.4F};
        return material;
    }
};

TEST_P(Lobes, AWhiteFurnaceStaysWhite) {
    const std::vector<vec3> points = even_points(16384);
    const double tolerance = GetParam().furnace_tolerance;
    for (const Site& site : sites(GetParam().material, {0, 0.1F, 0.3F, 0.6F, 1}, {1, 0.6, 0.25, 0.05, -0.9, -0.3})) {
        const dvec3 mean = mean_weight(scatter(site, SAMPLE_ALL, points));
        if (GetParam().material.iridescence > 0) {
            // glTF dims the base by the film's brightest channel, so only that one is kept whole.
            EXPECT_NEAR(std::ranges::max(to_array(mean)), 1, tolerance) << label(site);
        } else {
            EXPECT_TRUE(is_near(mean, {1, 1, 1}, tolerance)) << label(site);
        }
    }
}

TEST_P(Lobes, DirectionsAreDrawnWithTheStatedDensity) {
    const SphereBins bins;
    const std::vector<vec3> points = random_points(30000);
    for (Site site : sites(colored(), {0.45F, 0.9F}, {0.85, 0.3, -0.7})) {
        // The rougher cases also lean the shading normal, so that the triangle's plane cuts the lobes.
        site.normal = site.material == 0 ? site.normal : direction_at(0.95, 2);
        const std::vector<Scattered> values = scatter(site, EVALUATE_ONLY, bins.directions);
        for (const uint sampler : samplers) {
            EXPECT_LT(bins.chi_square(scatter(site, sampler, points), values, sampler), 4.5)
                << label(site) << ", sampler " << sampler;
        }
    }
}

TEST_P(Lobes, AWeightIsTheValueOverTheDensityAndAveragesToTheAlbedo) {
    const std::vector<vec3> points = even_points(4096);
    for (const Site& site : sites(colored(), {0, 0.25F, 0.8F}, {0.9, 0.3, -0.95})) {
        for (const uint sampler : samplers) {
            const std::vector<Scattered> samples = scatter(site, sampler, points);
            const auto disagrees = [&](const Scattered& sample) {
                const vec3 value = sample.values[sampler];
                return sample.sharp == 0 && sample.pdf > 0 &&
                       !(glm::distance(sample.weight * sample.pdfs[sampler], value) <= 1e-3F * glm::length(value) &&
                         std::abs(sample.pdf - sample.pdfs[sampler]) <= 1e-3F * sample.pdf);
            };
            EXPECT_EQ(std::ranges::count_if(samples, disagrees), 0) << label(site);
            const Material& material = scene.materials[site.material];
            // The albedo of rough glass is only an estimate.
            const bool estimated = material.transmission > 0 && material.roughness + material.anisotropy > 0;
            const vec3 albedo = samples[0].albedo;
            EXPECT_TRUE(is_near(mean_weight(samples), {albedo.r, albedo.g, albedo.b}, estimated ? 0.06 : 0.015))
                << label(site) << ", sampler " << sampler;
        }
    }
}

TEST_P(Lobes, ExtremeInputsGiveFiniteWeightsOnTheProperSide) {
    std::vector<vec3> points = even_points(256);
    for (int corner = 0; corner < 8; ++corner) {
        points.push_back(Bounds{vec3(0), vec3(1)}.corner(corner));
    }
    Material material = colored();
    material.base_color = {1, 0, 0, 1};
    const bool transmits = material.transmission + material.diffuse_transmission > 0;
    for (Site site : sites(material, {0, 0.031F, 1}, {1, 0.5, 1e-7, -1e-7, -1})) {
        for (const vec3& normal : {direction_at(1), direction_at(0.01, 0.9 + pi), direction_at(0.01, 0.9)}) {
            site.normal = normal;
            const auto is_wrong = [&](const Scattered& sample) {
                const float weight = sample.weight.r + sample.weight.g + sample.weight.b;
                const bool crosses = weight > 0 && sample.direction.z * site.wo.z < 0;
                return !(std::ranges::min(to_array(sample.weight)) >= 0 && weight < 100 && std::isfinite(sample.pdf) &&
                         std::abs(glm::length(sample.direction) - 1) < 1e-3F) ||
                       (crosses && !transmits) ||
                       (weight > 0 && sample.through_glass != 0 && sample.direction.z * site.wo.z > 0);
            };
            EXPECT_EQ(std::ranges::count_if(scatter(site, SAMPLE_ALL, points), is_wrong), 0) << label(site);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Lobes, testing::ValuesIn(all_lobes()), testing::PrintToStringParamName());

using ChiSquare = MaterialFixture;

TEST_F(ChiSquare, TellsApartRoughnessesThatDifferByATwentieth) {
    use({{.roughness = 0.5F}, {.roughness = 0.525F}});
    const SphereBins bins;
    const vec3 wo = direction_at(0.8);
    EXPECT_GT(bins.chi_square(scatter(site_at(wo, 0), SAMPLE_ALL, random_points(30000)),
                              scatter(site_at(wo, 1), EVALUATE_ONLY, bins.directions), SAMPLE_ALL),
              4.5);
}

}  // namespace
}  // namespace dapple
