// The lights as the device holds them.
#ifndef DAPPLE_SHADING_LIGHTS_LIGHT_TABLE_H
#define DAPPLE_SHADING_LIGHTS_LIGHT_TABLE_H

#include "geometry/instance.h"

SHARED_BEGIN

const uint LIGHT_CASTS_SHADOWS = 1u;
const uint LIGHT_IN_SKY = 2u;     // Camera rays see its disc
const uint LIGHT_TWO_SIDED = 4u;  // A triangle that emits from its back too
const uint LIGHT_TEXTURED = 8u;   // A triangle whose radiance or coverage varies

// A directional light: a disc of even radiance.
struct Sun {
    vec3 toward;
    float versine;  // 1 - cos(angular radius)
    vec3 irradiance;
    uint flags;
};
BUFFER_OF(Sun, 16);

struct PointLight {
    vec3 position;
    float radius;
    vec3 intensity;
    float range;
    vec3 axis;
    uint flags;
    vec2 cone;  // glTF's scale and offset of the cosine from the axis; 0 and 1 for a point light
};
BUFFER_OF(PointLight, 8);

struct TriangleLight {
    mat3 corners;   // Counter-clockwise from the front
    vec3 radiance;  // The mean, if it is textured
    uint flags;
    uint instance;
    uint triangle;
    uint unused;
};
BUFFER_OF(TriangleLight, 16);

const uint LEAF_POINT = 0x80000000u;
const uint LEAF_TRIANGLE = 0x40000000u;
const uint LEAF_INDEX = 0x3FFFFFFFu;

// Bounds on where some lights are and which way they shine (Conty Estevez and Kulla 2018).
struct LightNode {
    vec3 center;
    float radius;
    uint axis;    // By pack_direction()
    uint angles;  // Two snorm16 cosines: of the normals' spread about the axis, and of each light's cone about its normal
    float intensity;
    uint child;  // The first of two neighbours, or a LEAF_ bit and an index
};
BUFFER_OF(LightNode, 16);

struct EnvironmentTable {
    IN(vec3) texels;
    // Running sums that end at 1: one over the rows of cells, then one along each row.
    IN(float) sums;
    uvec2 size;
    uvec2 cells;
    vec3 scale;    // Of the texels, or the radiance where there is no map
    float turn;    // Added to u
    float power;   // Irradiance from the part that `sums` covers, if it all came from straight ahead
    uint unused;
};

struct LightTable {
    IN(Sun) suns;  // The brightest first
    IN(PointLight) points;
    IN(TriangleLight) triangles;
    IN(LightNode) nodes;
    IN(uint) first_trails;  // For each instance: where its triangles start in `trails`, or ABSENT
    IN(uint) trails;        // The turns from the root, lowest bit first, closed by a 1; 0 if it is not in the tree
    EnvironmentTable environment;
    uint sun_count;
    uint node_count;
};

SHARED_END

#endif
