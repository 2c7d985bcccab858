#ifndef DAPPLE_RENDER_PIXEL_GRID_H
#define DAPPLE_RENDER_PIXEL_GRID_H

#include "gpu/shared.h"

SHARED_BEGIN

// Blurs keep what they know about a region in tiles of this many pixels a side, each made of whole thread groups.
const uint BLUR_TILE_SIDE = 2u * TILE_SIDE;

// A picture that filters read past the edges of.
struct PixelGrid {
    uvec2 size;
    uint wraps;  // The left and right edges of a panorama meet
};

// The grid whose pixels each hold this many a side.
SHARED_FUNCTION PixelGrid coarser_grid(PixelGrid grid, uint factor) {
    grid.size = (grid.size + factor - 1u) / factor;
    return grid;
}

#ifdef __cplusplus
inline Size size_of(const PixelGrid& grid) {
    return {grid.size.x, grid.size.y};
}
#endif

SHARED_END

#endif
