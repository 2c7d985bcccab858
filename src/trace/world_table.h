// The ray-tracing world and a queue of rays, as every tracer's inner loop sees them.
#ifndef DAPPLE_TRACE_WORLD_TABLE_H
#define DAPPLE_TRACE_WORLD_TABLE_H

#include "trace/ray.h"

#ifdef __cplusplus
#define TRACE_BEGIN namespace dapple::trace {
#define MAY_MEET(contents) true  // On the host the data alone decides
#else
#define TRACE_BEGIN
#define MAY_MEET(contents) ((VARIANT & (contents)) != 0u)
#endif

TRACE_BEGIN

#ifdef __cplusplus
using glm::abs;
using glm::clamp;
using glm::floatBitsToUint;
using glm::floor;
using glm::max;
using glm::min;
using glm::mix;
using glm::pow;
using glm::sqrt;
using glm::uintBitsToFloat;
using glm::unpackHalf2x16;
#endif

// The lowest bits of a tracer's VARIANT are the question.
const uint FIND_CLOSEST = 0u;
const uint FIND_ANY = 1u;
const uint WALK_THROUGH = 2u;  // Dims the rays that FIND_ANY found clear by every translucent surface on their way
const uint QUESTION_BITS = 3u;

// The next say what the world contains. Code behind a bit that is clear is not compiled.
const uint WORLD_CUTOUTS = 1u << 2;
const uint WORLD_BLENDED = 1u << 3;
const uint WORLD_GLASS = 1u << 4;
const uint WORLD_ABSORPTION = 1u << 5;
const uint WORLD_TINT_TEXTURES = 1u << 6;  // On translucent materials
const uint WORLD_OBJECTS = 1u << 7;        // Anything that is not merged
const uint WORLD_MOTION = 1u << 8;
const uint WORLD_MIXED_SIDES = 1u << 9;  // A shape with both single-sided and double-sided triangles
const uint WORLD_CROWD = 1u << 11;

const uint COUNT_STEPS = 1u << 10;  // With FIND_CLOSEST: the answers are how much work each ray was

// The way back from a triangle of the world to the scene.
struct Source {
    uint member;  // Add the object's first instance. The top bit is SINGLE_SIDED
    uint triangle;
};
BUFFER_OF(Source, 8);

const uint SINGLE_SIDED = 1u << 31;

// One 8-bit channel of an image at full resolution, and how a texture reads it.
struct TexelPlane {
    uint first_word;  // ABSENT reads as 1 everywhere
    uint last_texel;  // The last column, and above it the last row, in 16 bits each
    uint modes;       // The Wrap of u and of v in two bits each, and these:
};

const uint PLANE_NEAREST = 1u << 4;
const uint PLANE_SRGB = 1u << 5;
const uint PLANE_BLENDED = 1u << 6;  // Alpha is a probability, not a test

// All that decides whether a point of a cut-out or blended triangle is there.
struct Coverage {
    vec2 texel_origin;  // The first corner, in texels
    vec2 texel_edge_1;
    vec2 texel_edge_2;
    vec3 alphas;  // At the corners: the factor times the vertex colour, over the cutoff if there is one
    TexelPlane plane;
};
BUFFER_OF(Coverage, 16);

// One factor of a translucent material, times its texture.
struct Channel {
    vec3 to_column;  // From (u, v, 1) to texels
    vec3 to_row;
    TexelPlane plane;
    uint uv_set;
    float factor;
};
BUFFER_OF(Channel, 4);

// A material's channels: the base colour's four, and then these.
const uint CHANNEL_ALPHA = 3u;
const uint CHANNEL_METALLIC = 4u;
const uint CHANNEL_TRANSMISSION = 5u;
const uint CHANNEL_COUNT = 6u;

// The rest of what a material does to light that goes straight through it.
struct Medium {
    vec3 absorption;  // Per metre
    float ior;
    float specular;
    uint solid;
    uint blended;
};
BUFFER_OF(Medium, 4);

struct WorldTable {
    GeometryTable geometry;
    IN(Source) sources;
    IN(Coverage) coverages;  // In step with the first sources
    IN(uint) texels;
    IN(Channel) channels;
    IN(Medium) media;
    uint coverage_count;
    uint contents;
};

// One pass of a tracer. It writes `hits` for FIND_CLOSEST, and otherwise `answers`.
struct Job {
    WorldTable world;
    IN(Ray) rays;
    IN(uint) count;  // Never null: lavapipe reads a uniform address even in a branch that no thread takes
    OUT(Hit) hits;
    OUT(uint) answers;
    uint capacity;
    uint kept_flags;  // Of each ray
    uint if_met;      // The answers to FIND_ANY
    uint if_clear;
};

SHARED_END

#endif
