// The scene's triangles, grouped for culling.
#ifndef DAPPLE_RENDER_RASTER_MESHLET_TABLE_H
#define DAPPLE_RENDER_RASTER_MESHLET_TABLE_H

#include "geometry/instance.h"

SHARED_BEGIN

const uint MESHLET_TRIANGLES = GROUP_SIZE;
const uint SECTOR_INSTANCES = GROUP_SIZE;

struct RasterBox {
    vec3 center;
    vec3 reach;  // From the centre to a corner. Negative if the box is empty
};
BUFFER_OF(RasterBox, 8);

struct Meshlet {
    uint first;  // In MeshletTable::triangles
    uint count;
    uint shape;
};
BUFFER_OF(Meshlet, 4);

// In the mesh's own space.
struct MeshletBounds {
    RasterBox box;
    vec3 axis;     // Of the cone that holds its normals
    float spread;  // The sine of that cone's half angle, or more than 1 if it has no back
};
BUFFER_OF(MeshletBounds, 8);

struct RasterLevel {
    uint first_meshlet;
    uint meshlet_count;
    float error;  // How far it strays from the full mesh, in the mesh's own space
};
BUFFER_OF(RasterLevel, 4);

// One set of vertices: a part, or one instance of it that is skinned or morphed.
struct RasterShape {
    uint positions;  // As in Streams
    uint triangles;
    uint first_level;
    uint level_count;
};
BUFFER_OF(RasterShape, 16);

struct MeshletTable {
    IN(RasterShape) shapes;  // In the order of their positions
    IN(RasterBox) shape_boxes;
    IN(RasterLevel) levels;
    IN(Meshlet) meshlets;
    IN(MeshletBounds) meshlet_bounds;
    IN(uint) triangles;  // As a Hit names them
    IN(uint) members;    // SECTOR_INSTANCES instances for each sector, of which some may be ABSENT
    IN(RasterBox) sector_boxes;
    uint shape_count;
    uint sector_count;
};

// Each of the three passes fits one kind of bounds, from `first` up to `end`.
const uint FIT_MESHLETS = 0u;
const uint FIT_SHAPES = 1u;
const uint FIT_SECTORS = 2u;

struct RasterFit {
    GeometryTable geometry;
    MeshletTable table;
    OUT(MeshletBounds) meshlet_bounds;
    OUT(RasterBox) boxes;
    uint first;
    uint end;
};

SHARED_END

#endif
