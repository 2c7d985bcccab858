#ifndef DAPPLE_GEOMETRY_INSTANCE_H
#define DAPPLE_GEOMETRY_INSTANCE_H

#include "gpu/shared.h"

SHARED_BEGIN

const uint ABSENT = 0xFFFFFFFFu;

// Where a primitive starts in each array of GeometryTable, or ABSENT.
struct Streams {
    uint triangles;
    uint positions;
    uint normals;   // In `directions`
    uint tangents;  // In `directions`
    uint uvs;
    uint second_uvs;  // In `uvs`
    uint colors;
    uint previous_positions;  // In `positions`; the same as those unless the primitive is skinned or morphed
};

// One primitive at one place. "World" on the device is the scene's world, moved so that the origin is near the camera.
struct Instance {
    mat4x3 world_from_mesh;
    Streams streams;
    uint material;
    float handedness;  // -1 where the transform mirrors, which turns the front's winding clockwise
    uint tint;         // Three signed bytes, by which its colour is lighter or darker
    uint layers;       // 0, or where `colors` has its layers' materials in 16 bits each, and then each vertex's shares
};
BUFFER_OF(Instance, 16);
BUFFER_OF(mat4x3, 16);

const uint LAYER_TABLE_ENTRIES = 2u;  // That the materials of eight layers take

struct GeometryTable {
    IN(Instance) instances;
    IN(uvec3) triangles;  // Vertices, counted from the start of the primitive
    IN(vec3) positions;
    IN(uint) directions;  // By pack_direction(); a tangent's lowest bit is set where the bitangent is reversed
    IN(vec2) uvs;
    IN(uvec2) colors;  // Four half floats
};

SHARED_END

#endif
