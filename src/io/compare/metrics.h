#pragma once

#include "io/compare/plane.h"

// Each gives a value for every pixel of two pictures of one size, whose values run from 0 to 1.
namespace dapple::compare {

/// LDR-FLIP of linear sRGB colours.
Plane flip(ColorPlanes image, ColorPlanes reference, double pixels_per_degree);

/// SSIM's window reaches this far from its centre.
inline constexpr uint ssim_radius = 5;

Plane ssim(const Plane& image, const Plane& reference);

}  // namespace dapple::compare
