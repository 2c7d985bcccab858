// The lights as the device holds them.
#ifndef DAPPLE_SHADING_LIGHTS_LIGHT_TABLE_H
#define DAPPLE_SHADING_LIGHTS_LIGHT_TABLE_H

#include "geometry/instance.h"
#include "shading/weather/media_table.h"

SHARED_BEGIN

const uint LIGHT_CASTS_SHADOWS = 1u;
const uint LIGHT_IN_SKY = 2u;          // Camera rays see its disc
const uint LIGHT_TWO_SIDED = 4u;       // A triangle that emits from its back too
const uint LIGHT_TEXTURED = 8u;        // A triangle whose radiance or coverage varies
const uint LIGHT_SHADOW_TRACED = 16u;  // With neither of these two, the settings choose
const uint LIGHT_SHADOW_MAPPED = 32u;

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
    vec2 cone;     // glTF's scale and offset of the cosine from the axis; 0 and 1 for a point light
    uint profile;  // Where it starts in LightTable::profiles, or ABSENT
    uint across;   // The lamp's +X and +Y, by pack_direction()
    uint up;
    uint unused;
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

// A child is a lamp or a triangle, or with neither bit a node.
const uint LEAF_POINT = 0x80000000u;
const uint LEAF_TRIANGLE = 0x40000000u;
const uint NODE_HAS_CONES = 0x20000000u;  // Some of that node's children do not shine all round
const uint CHILD_INDEX = 0x1FFFFFFFu;

// Radii and intensities are the top bits of a float, in a byte each. These are the floats that 0 would stand for.
const uint RADIUS_SHIFT = 19u;
const uint SMALLEST_RADIUS = 113u << 23u;  // 2^-14, which makes the largest nearly 4
const uint INTENSITY_SHIFT = 20u;
const uint FAINTEST_INTENSITY = 96u << 23u;  // 2^-31, which makes the brightest nearly 2

const float CENTER_STEPS = 511.0f;  // On each side of a node's centre, out to its radius

// Bounds on where four groups of lights are and which way they shine. Each sphere is given in terms of the node's own,
// which its parent holds, and each intensity in terms of the brightest of the four.
struct LightNode {
    uvec4 centers;  // Ten bits for each axis
    uvec4 cones;    // Bytes: an octahedral axis, and the sines of half of LightBounds' spread and cone
    uvec4 children;
    uint radii;        // A byte for each child
    uint intensities;  // Likewise; 0 where there is no child
    uvec2 unused;
};
BUFFER_OF(LightNode, 16);

struct LightRoot {
    vec3 center;
    float radius;
    float intensity;  // Of its brightest child. A tree without lights has 0, and one node without children
    uint node;        // As LightNode::children
};

// A trail is the way to a triangle: the child to take at each level, two bits each, lowest first; and these flags.
const uint TRAIL_LEVELS = 14u;
const uint TRAIL_SHADOWLESS = 0x20000000u;
const uint TRAIL_IN_SECOND_TREE = 0x40000000u;
const uint TRAIL_EXISTS = 0x80000000u;

// A profile's words in LightTable::profiles: these four, and then for each azimuth a factor for each polar angle.
const uint PROFILE_FIRST_ANGLE = 0u;
const uint PROFILE_LAST_ANGLE = 1u;
const uint PROFILE_POLAR_STEPS = 2u;
const uint PROFILE_AZIMUTH_STEPS = 3u;
const uint PROFILE_FACTORS = 4u;

struct EnvironmentTable {
    IN(vec3) texels;
    // Running sums that end at 1: one over the rows of cells, then one along each row.
    IN(float) sums;
    // What hides the environment beyond the world's range, with premultiplied alpha: the faces of a cube, toward
    // -X, +X, -Y, +Y, -Z and +Z. Each has the next axis to the right, and the one after that upward.
    IN(vec4) distant_scene;
    uvec2 size;
    uvec2 cells;
    vec3 scale;         // Of the texels, or the radiance where there is no map
    float turn;         // Added to u
    float power;        // Irradiance from the part that `sums` covers, if it all came from straight ahead
    uint distant_side;  // Of a face of `distant_scene`; 0 without one
};

struct LightTable {
    IN(Sun) suns;  // The brightest first
    IN(PointLight) points;
    IN(TriangleLight) triangles;
    IN(LightNode) nodes;
    IN(uint) first_trails;  // For each instance: where its triangles start in `trails`, or ABSENT
    IN(uint) trails;        // 0 for a triangle that is in no tree
    IN(float) profiles;
    EnvironmentTable environment;
    MediaTable media;  // With MEDIA
    LightRoot tree;
    LightRoot second_tree;  // With TWO_LIGHT_TREES
    uint sun_count;
    uint unused;
};

SHARED_END

#endif
