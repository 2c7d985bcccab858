#pragma once

#include "render/raster/bounds.h"
#include "render/raster/passes.h"
#include "render/raster/raster_map.h"

namespace dapple {

/// What a view had drawn when its first pass was over. The next frame's first pass skips what that hides.
struct DepthPyramid {
    Buffer<float> depths;
    MapView view{};
    Size size;
};

struct RasterRequest {
    std::string_view name;
    std::span<const MapView> views;
    Size size;
    uint flags = MASK_ALL;  ///< Those of the rays that it stands for, and RASTER_SKIPS_FRONTS
    bool depth_only = false;
    DepthPyramid* occluders = nullptr;  ///< For a visibility buffer of one view
};

/// For a frame that draws no map but may soon: the meshlets are freed after any frame that has no use for them.
void keep_rasteriser(const Context& frame);

/// Culls the world on the device and draws what is left. Throws if the device has no rasteriser.
RasterMap rasterise(const Context& frame, const RasterRequest& request);

/// The first of the geometry's triangles that belong to a simplified mesh, or ABSENT.
uint first_simplified_triangle(const DeviceScene& world);

/// What a tracer would answer to rays that go through the map's texels. `variant` is one of the HITS_ constants.
Buffer<Hit> hits_in(const Context& frame, std::string_view name, const RasterMap& map, const Buffer<Ray>& rays,
                    uint variant);

}  // namespace dapple
