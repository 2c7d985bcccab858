#pragma once

#include "gpu/frame_graph.h"
#include "render/raster/map.h"

namespace dapple {

/// What MapTable points to. `views` is empty if nothing was drawn.
struct RasterMap {
    Buffer<MapView> views;
    Buffer<uint> texels;
    Size size;
    float depth_scale = 1;
    uint triangle_bits = 0;
    uint id_bits = 0;
};

MapTable read(const RasterMap& map);

}  // namespace dapple
