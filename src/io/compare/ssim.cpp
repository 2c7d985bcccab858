// Wang, Bovik, Sheikh and Simoncelli 2004, "Image Quality Assessment: From Error Visibility to Structural Similarity".
#include "io/compare/metrics.h"

namespace dapple::compare {

Plane ssim(const Plane& image, const Plane& reference) {
    constexpr float luminance_floor = 0.01F * 0.01F;
    constexpr float contrast_floor = 0.03F * 0.03F;
    const Size size = image.size;
    Plane squares(size);
    Plane products(size);
    for_each_row(size, [&](uint y) {
        for (uint x = 0; x < size.width; ++x) {
            const vec2 both(image.row(y)[x], reference.row(y)[x]);
            squares.row(y)[x] = glm::dot(both, both);
            products.row(y)[x] = both.x * both.y;
        }
    });
    const Kernel window = gaussian(1.5, ssim_radius);
    Plane similarity(size);
    for_each_row(size, [&](uint y) {
        const std::vector<float> image_means = image.filtered_row(y, window, window);
        const std::vector<float> reference_means = reference.filtered_row(y, window, window);
        const std::vector<float> mean_squares = squares.filtered_row(y, window, window);
        const std::vector<float> mean_products = products.filtered_row(y, window, window);
        for (uint x = 0; x < size.width; ++x) {
            const vec2 means(image_means[x], reference_means[x]);
            const float variances = mean_squares[x] - glm::dot(means, means);
            const float covariance = mean_products[x] - means.x * means.y;
            similarity.row(y)[x] = (2 * means.x * means.y + luminance_floor) * (2 * covariance + contrast_floor) /
                                   ((glm::dot(means, means) + luminance_floor) * (variances + contrast_floor));
        }
    });
    return similarity;
}

}  // namespace dapple::compare
