// Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild 2020, "FLIP: A Difference Evaluator for
// Alternating Images". A colour difference after the eye's blur is raised by the difference in edges and points.
#include <algorithm>
#include <cmath>

#include "io/compare/metrics.h"

namespace dapple::compare {
namespace {

constexpr double pi = std::numbers::pi;

/// The rows of sRGB's matrix, each divided by its sum, so that white is (1, 1, 1).
constexpr mat3 xyz_from_rgb{0.433953F, 0.212673F, 0.017758F, 0.376219F, 0.715152F,
                            0.109477F, 0.189828F, 0.072175F, 0.872765F};

/// YyCxCz without its scales and offset, which a blur that sums to 1 does not see: Y, X - Y and Y - Z.
constexpr mat3 opponents_from_xyz{0, 1, 0, 1, -1, 1, 0, 0, -1};

/// One term of a contrast sensitivity function, a sqrt(pi / b) exp(-pi^2 x^2 / b) at x degrees.
struct Sensitivity {
    int channel = 0;
    double a = 0;
    double b = 0;
};
constexpr double widest_b = 0.04;
constexpr std::array<Sensitivity, 4> sensitivities{
    {{0, 1, 0.0047}, {1, 1, 0.0053}, {2, 34.1, widest_b}, {2, 13.5, 0.025}}};

constexpr float color_exponent = 0.7F;

/// This share of the largest colour difference takes that share of the scale.
constexpr float knee_difference = 0.4F;
constexpr float knee_error = 0.95F;

/// Degrees from peak to trough of the eye's edge detector.
constexpr double edge_width = 0.082;

/// Two of Halley's steps from a guess by the exponent give a float's precision, several times faster than std::cbrt.
vec3 cube_root(vec3 value) {
    auto root = std::bit_cast<vec3>(std::bit_cast<uvec3>(value) / 3U + 0x2A511CD0U);
    for (int step = 0; step < 2; ++step) {
        const vec3 cube = root * root * root;
        root *= (cube + 2.0F * value) / (2.0F * cube + value);
    }
    return root;
}

/// L*a*b* with Hunt's adjustment: chroma fades in the dark.
vec3 hunt_lab(vec3 rgb) {
    constexpr float toe = 6.0F / 29;
    constexpr vec3 toe_cubed(toe * toe * toe);
    const vec3 xyz = xyz_from_rgb * rgb;
    const vec3 bent = cube_root(glm::max(xyz, toe_cubed)) + glm::min(xyz - toe_cubed, 0.0F) * (1 / (3 * toe * toe));
    const float lightness = 116 * bent.y - 16;
    return {lightness, vec2(5 * (bent.x - bent.y), 2 * (bent.y - bent.z)) * lightness};
}

/// The HyAB distance, compressed.
float color_difference(vec3 first, vec3 second) {
    const vec3 apart = first - second;
    return std::pow(std::abs(apart.x) + glm::length(vec2(apart.y, apart.z)), color_exponent);
}

/// The kernel times a polynomial in x, with its positive weights scaled to sum to 1 and its negative ones to -1.
Kernel detector(Kernel kernel, const std::function<double(double)>& polynomial) {
    vec2 sums(0);
    const std::ptrdiff_t radius = std::ssize(kernel) / 2;
    for (std::ptrdiff_t tap = 0; tap < std::ssize(kernel); ++tap) {
        kernel[tap] *= static_cast<float>(polynomial(static_cast<double>(tap - radius)));
        sums[kernel[tap] < 0 ? 0 : 1] += std::abs(kernel[tap]);
    }
    for (float& weight : kernel) {
        weight /= sums[weight < 0 ? 0 : 1];
    }
    return kernel;
}

/// What a viewer makes of one pixel.
struct Percept {
    vec3 color{0};     ///< By hunt_lab()
    vec2 features{0};  ///< The strengths of an edge and of a point
};

/// Every filter of the paper is a sum of separable ones.
class Viewer {
public:
    explicit Viewer(double pixels_per_degree) {
        const auto deviation_of = [&](double b) { return std::sqrt(b / 2) / pi * pixels_per_degree; };
        const double widest = std::ceil(3 * deviation_of(widest_b));
        vec3 totals(0);
        for (const auto& [channel, a, b] : sensitivities) {
            const double radius =
                std::min(widest, std::ceil(5 * deviation_of(b)));  // The rest is below a float's digits
            Kernel kernel = gaussian(deviation_of(b), static_cast<int>(radius));
            const double center = kernel[kernel.size() / 2];
            const auto weight = static_cast<float>(a * std::sqrt(pi / b) / (center * center));
            blurs.push_back({std::move(kernel), channel, weight});
            totals[channel] += weight;
        }
        for (Blur& blur : blurs) {
            blur.weight /= totals[blur.channel];
        }
        const double deviation = edge_width / 2 * pixels_per_degree;
        smooth = gaussian(deviation, static_cast<int>(std::ceil(3 * deviation)));
        detectors = {detector(smooth, [](double x) { return -x; }),
                     detector(smooth, [&](double x) { return x * x / (deviation * deviation) - 1; })};
    }

    [[nodiscard]] std::vector<Percept> see_row(const ColorPlanes& opponents, uint y) const {
        std::vector<Percept> seen(opponents[0].size.width);
        for (const Blur& blur : blurs) {
            const std::vector<float> row = opponents.at(blur.channel).filtered_row(y, blur.kernel, blur.kernel);
            for (std::size_t x = 0; x < seen.size(); ++x) {
                seen[x].color[blur.channel] += blur.weight * row[x];
            }
        }
        const mat3 rgb_from_opponents = glm::inverse(opponents_from_xyz * xyz_from_rgb);
        for (Percept& pixel : seen) {
            pixel.color = hunt_lab(glm::clamp(rgb_from_opponents * pixel.color, 0.0F, 1.0F));
        }
        for (int feature = 0; feature < 2; ++feature) {
            const std::vector<float> across = opponents[0].filtered_row(y, detectors.at(feature), smooth);
            const std::vector<float> down = opponents[0].filtered_row(y, smooth, detectors.at(feature));
            for (std::size_t x = 0; x < seen.size(); ++x) {
                seen[x].features[feature] = glm::length(vec2(across[x], down[x]));
            }
        }
        return seen;
    }

private:
    struct Blur {
        Kernel kernel;
        int channel = 0;
        float weight = 0;
    };

    std::vector<Blur> blurs;
    Kernel smooth;
    std::array<Kernel, 2> detectors;
};

void to_opponents(ColorPlanes& planes) {
    const mat3 opponents_from_rgb = opponents_from_xyz * xyz_from_rgb;
    for_each_row(planes[0].size, [&](uint y) {
        const std::array rows{planes[0].row(y), planes[1].row(y), planes[2].row(y)};
        for (std::size_t x = 0; x < rows[0].size(); ++x) {
            const vec3 color = opponents_from_rgb * vec3(rows[0][x], rows[1][x], rows[2][x]);
            std::tie(rows[0][x], rows[1][x], rows[2][x]) = std::tuple(color.x, color.y, color.z);
        }
    });
}

}  // namespace

Plane flip(ColorPlanes image, ColorPlanes reference, double pixels_per_degree) {
    to_opponents(image);
    to_opponents(reference);
    const Viewer viewer(pixels_per_degree);
    const float largest = color_difference(hunt_lab({0, 1, 0}), hunt_lab({0, 0, 1}));
    Plane errors(image[0].size);
    for_each_row(errors.size, [&](uint y) {
        const std::vector<Percept> first = viewer.see_row(image, y);
        const std::vector<Percept> second = viewer.see_row(reference, y);
        for (std::size_t x = 0; x < first.size(); ++x) {
            const float share = color_difference(first[x].color, second[x].color) / largest;
            const float color_error = std::min(share * (knee_error / knee_difference),
                                               1 - (1 - share) * ((1 - knee_error) / (1 - knee_difference)));
            const vec2 apart = glm::abs(first[x].features - second[x].features);
            const float feature_error = std::sqrt(std::max(apart.x, apart.y) / std::numbers::sqrt2_v<float>);
            errors.row(y)[x] = std::min(std::pow(color_error, 1 - feature_error), 1.0F);
        }
    });
    return errors;
}

}  // namespace dapple::compare
