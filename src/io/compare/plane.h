#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/math.h"

namespace dapple::compare {

/// An odd number of weights, centred on the pixel.
using Kernel = std::vector<float>;

/// exp(-x^2 / (2 deviation^2)) out to the radius, scaled to sum to 1.
Kernel gaussian(double deviation, int radius);

/// One number for each pixel, top row first.
class Plane {
public:
    explicit Plane(Size pixels);

    [[nodiscard]] std::span<float> row(uint y) { return std::span(values).subspan(y * stride, size.width); }
    [[nodiscard]] std::span<const float> row(uint y) const { return std::span(values).subspan(y * stride, size.width); }

    /// One row of the plane under a separable filter. The plane's edges repeat.
    [[nodiscard]] std::vector<float> filtered_row(uint y, const Kernel& across, const Kernel& down) const;

    Size size;

private:
    std::size_t stride;
    std::vector<float> values;
};

/// A plane of linear or encoded red, green and blue.
using ColorPlanes = std::array<Plane, 3>;

/// Calls the function for each row, on all cores.
void for_each_row(Size size, const std::function<void(uint)>& work);

}  // namespace dapple::compare
