#pragma once

#include "render/raster/rasteriser.h"

namespace dapple {

/// What the camera sees, for rays with these flags: a map of one view, or of a cube for a panorama.
RasterMap rasterise_view(const Context& frame, std::string_view name, uint flags, DepthPyramid* occluders = nullptr);

/// The same, or nothing where `visibility.method` comes to camera rays on this device.
RasterMap rasterised_visibility(const Context& frame, uint flags, DepthPyramid& occluders);

/// What that map answers to camera rays.
Buffer<Hit> camera_hits_in(const Context& frame, const RasterMap& map, const Buffer<Ray>& rays);

}  // namespace dapple
