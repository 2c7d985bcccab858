#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "dapple/image.h"

namespace dapple {

using AnyImage = std::variant<RadianceImage, DisplayImage>;

/// Radiance from .exr, .pfm or .hdr, and a display image from .png or .jpg.
AnyImage read_image(const std::filesystem::path& file);

struct CompareOptions {
    bool covered_only = false;           ///< Measure only where the reference's alpha is above zero
    double pixels_per_degree = 67.0206;  ///< For FLIP, from 10 to 300. This is a 0.7 m wide 4K monitor at 0.7 m
};

struct Comparison {
    double flip = 0;  ///< The mean of LDR-FLIP (Andersson et al. 2020): 0 for equal pictures, and at most 1
    double psnr = 0;  ///< Decibels, at most 120
    double ssim = 0;  ///< Of luma (Wang et al. 2004): 1 for equal pictures
    /// The summed difference between the means of 6 x 6 blocks, as a share of the reference's sum. It sees wrong light
    /// but little noise. Nothing if the reference has no whole block with light in it.
    std::optional<double> light_error;
    std::uint64_t measured_pixels = 0;
    DisplayImage error_map;  ///< FLIP, from black through purple and orange to pale yellow
};

/// Both are laid over black. Radiance is exposed so that the reference's median is 0.18, and shown by x / (1 + x).
/// Throws if the two differ in size or kind, or if nothing is left to measure.
Comparison compare_images(const AnyImage& image, const AnyImage& reference, const CompareOptions& options = {});

}  // namespace dapple
