#ifndef DAPPLE_RENDER_RASTER_PASSES_H
#define DAPPLE_RENDER_RASTER_PASSES_H

#include "render/raster/map.h"
#include "render/raster/meshlet_table.h"
#include "shading/material/material_table.h"

SHARED_BEGIN

// Beside the flags of a Ray, which say what is drawn.
const uint RASTER_SKIPS_FRONTS = 1u << 15;

// The state of a sector, instance or meshlet on its way through the passes: its view, and these.
const uint ITEM_VIEW = 0xFFFFu;
const uint ITEM_WAS_HIDDEN = 1u << 16;  // By the last frame's depths, so the first pass has left it out
const uint ITEM_SINGLE_SIDED = 1u << 17;
const uint ITEM_MASKED = 1u << 18;
const uint ITEM_BLENDED = 1u << 19;

struct PlacedInstance {
    uint instance;
    uint state;
    uint first_meshlet;
    uint first_thread;  // Of those that cull its meshlets. It rises along the list
};
BUFFER_OF(PlacedInstance, 16);

struct PlacedMeshlet {
    uint instance;
    uint state;
    uint meshlet;
};
BUFFER_OF(PlacedMeshlet, 4);

// The farthest depth in squares of 4, 16, 64 and more texels a side, one level after another.
const uint PYRAMID_LEVELS = 5u;
const uint PYRAMID_SHIFT = 2u;

SHARED_FUNCTION uvec2 pyramid_size(uvec2 size, uint level) {
    return ((size - 1u) >> (PYRAMID_SHIFT * (level + 1u))) + 1u;
}

SHARED_FUNCTION uint pyramid_start(uvec2 size, uint level) {
    uint start = 0u;
    for (uint finer = 0u; finer < level; ++finer) {
        start += pyramid_size(size, finer).x * pyramid_size(size, finer).y;
    }
    return start;
}

struct PyramidTable {
    IN(float) depths;  // Null hides nothing
    MapView view;
    uvec2 size;  // Of the map
};

struct RasterPyramid {
    MapTable map;
    OUT(float) depths;
    uint level;
};

struct CullTable {
    GeometryTable geometry;
    MeshletTable table;
    IN(MapView) views;
    PyramidTable earlier;
    PyramidTable current;  // Null in the first pass
    uvec2 size;
    uint view_count;
    uint culls;
};

struct RasterCullSectors {
    CullTable cull;
    OUT(uint) count;
    OUT(uvec2) sectors;  // With their states
};

struct RasterCullInstances {
    CullTable cull;
    IN(MaterialRecord) materials;
    IN(uint) sector_count;
    IN(uvec2) sectors;
    OUT(uint) counts;  // Of meshlets, and of instances
    OUT(PlacedInstance) instances;
    uint flags;
    float detail_error;  // In texels
};

struct RasterCullMeshlets {
    CullTable cull;
    IN(uint) counts;
    IN(PlacedInstance) instances;
    OUT(uint) count;
    OUT(PlacedMeshlet) meshlets;
    OUT(uvec2) large;  // Cleared
};

const uint RASTER_DEPTH_ONLY = 1u;           // A VARIANT
const uint RASTER_GROUPS_PER_MESHLET = 16u;  // When a compute shader draws its large triangles
const uint MESHLET_VERTICES = 3u * MESHLET_TRIANGLES;

struct RasterDraw {
    GeometryTable geometry;
    MaterialTable materials;
    MeshletTable table;
    MapTable map;
    OUT(uint) texels;  // The map's
    IN(uint) count;
    IN(PlacedMeshlet) meshlets;
    OUT(uvec2) large;        // For each of those, a bit for each triangle that is too large for one thread
    OUT(uint) vertex_count;  // MESHLET_VERTICES for each that has any
    OUT(uint) with_large;    // Their places in the list
    uint flags;
    float small_limit;  // In texels
};

// VARIANTs: how a ray finds its texel.
const uint HITS_THROUGH_VIEW = 0u;
const uint HITS_THROUGH_CUBE = 1u;
const uint HITS_IN_ORDER = 2u;

struct RasterHits {
    GeometryTable geometry;
    MapTable map;
    IN(Ray) rays;
    OUT(Hit) hits;
    uint count;
};

SHARED_END

#endif
