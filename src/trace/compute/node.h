// The `compute` tracer's trees, as the host builds them and the device reads and refits them.
#ifndef DAPPLE_TRACE_COMPUTE_NODE_H
#define DAPPLE_TRACE_COMPUTE_NODE_H

#include "trace/world_table.h"

TRACE_BEGIN

// A link is the index of a node, or one of these two plus an index...
const uint LINK_TRIANGLES = 0x80000000u;
const uint LINK_OBJECT = 0xC0000000u;
const uint LINK_INDEX = 0x3FFFFFFFu;

// ...or a mark on a ray's stack. An empty slot of a node holds LINK_END too.
const uint LINK_LEAVE_OBJECT = 0xFFFFFFFEu;
const uint LINK_END = 0xFFFFFFFFu;

SHARED_FUNCTION bool is_node(uint link) {
    return int(link) >= 0;
}

SHARED_FUNCTION bool is_triangles(uint link) {
    return int(link) < int(LINK_OBJECT);
}

// Two children. A box is a centre and a half extent, so that testing it takes no choice between near and far planes.
// Only the centre needs a float's digits: each word of `half_extents` is the first child's, rounded up, whose lower 16
// bits are the upper 16 of the second's.
struct ChildPair {
    uvec4 first;  // The centre's bits, and the link
    uvec4 second;
    uvec4 half_extents;
};

const uint NODE_WIDTH = 4u;

// Children are in order of falling area, which is the best order to look for an occluder in.
struct TreeNode {
    ChildPair pairs[2];
};
BUFFER_OF(TreeNode, 16);

// A leaf is a run of triangles. Each is three vec4, one for each axis, so that a ray permutes the axes by the order in
// which it loads them. xyz are the corners; every w holds the source, SINGLE_SIDED and this:
const uint LAST_IN_LEAF = 1u << 30;

struct TreeObject {
    vec3 to_x;  // The rows of the inverse of its transform's linear part
    uint root;
    vec3 to_y;
    uint first_instance;
    vec3 to_z;
    uint mask;
    vec3 origin;  // In the world
    uint unused;
};
BUFFER_OF(TreeObject, 16);

struct Box {
    vec3 lower;
    vec3 upper;
};
BUFFER_OF(Box, 4);

const float BOX_ROUNDING = 1.0f / 4194304.0f;  // Four times the relative error of one rounding
const float NO_EXTENT = -1e30f;                // No ray meets a box with this half extent

SHARED_FUNCTION Box box_between(vec3 lower, vec3 upper) {
    Box box;
    box.lower = lower;
    box.upper = upper;
    return box;
}

SHARED_FUNCTION Box empty_box() {
    return box_between(vec3(-NO_EXTENT), vec3(NO_EXTENT));
}

SHARED_FUNCTION Box box_around(Box one, Box other) {
    return box_between(min(one.lower, other.lower), max(one.upper, other.upper));
}

// How far outside a triangle a ray may pass and still be found to meet it.
SHARED_FUNCTION vec3 triangle_margin(mat3 corners) {
    const vec3 lower = min(corners[0], min(corners[1], corners[2]));
    const vec3 upper = max(corners[0], max(corners[1], corners[2]));
    const vec3 extent = upper - lower;
    return BOX_ROUNDING * (max(-lower, upper) + 0.5f * max(extent.x, max(extent.y, extent.z)));
}

SHARED_FUNCTION Box triangle_box(mat3 corners) {
    return box_between(min(corners[0], min(corners[1], corners[2])) - triangle_margin(corners),
                       max(corners[0], max(corners[1], corners[2])) + triangle_margin(corners));
}

SHARED_FUNCTION Box transformed_box(mat4x3 transform, Box box) {
    const mat3 sizes = mat3(abs(transform[0]), abs(transform[1]), abs(transform[2]));
    const vec3 center = transform * vec4(0.5f * (box.lower + box.upper), 1.0f);
    const vec3 margin = 2.0f * BOX_ROUNDING * (sizes * max(-box.lower, box.upper) + abs(transform[3]));
    const vec3 half_extent = sizes * (0.5f * (box.upper - box.lower)) + margin;
    return box_between(center - half_extent, center + half_extent);
}

// The upper 16 bits, rounded away from zero.
SHARED_FUNCTION uvec3 half_extent_bits(Box box) {
    const vec3 half_extent = 0.5f * (box.upper - box.lower + BOX_ROUNDING * max(abs(box.lower), abs(box.upper)));
    return (floatBitsToUint(half_extent) + 0xFFFFu) >> 16u;
}

SHARED_FUNCTION ChildPair pack_pair(Box first, Box second, uvec2 links) {
    ChildPair pair;
    pair.first = uvec4(floatBitsToUint(0.5f * (first.lower + first.upper)), links.x);
    pair.second = uvec4(floatBitsToUint(0.5f * (second.lower + second.upper)), links.y);
    pair.half_extents = uvec4((half_extent_bits(first) << 16u) | half_extent_bits(second), 0u);
    return pair;
}

SHARED_FUNCTION uint link_of(TreeNode node, uint child) {
    return child % 2u == 0u ? node.pairs[child / 2u].first.w : node.pairs[child / 2u].second.w;
}

SHARED_FUNCTION vec3 center_of(TreeNode node, uint child) {
    return uintBitsToFloat(uvec3(child % 2u == 0u ? node.pairs[child / 2u].first : node.pairs[child / 2u].second));
}

SHARED_FUNCTION vec3 half_extent_of(TreeNode node, uint child) {
    return uintBitsToFloat(uvec3(node.pairs[child / 2u].half_extents) << (child % 2u * 16u));
}

SHARED_FUNCTION Box box_of(TreeNode node, uint child) {
    return box_between(center_of(node, child) - half_extent_of(node, child),
                       center_of(node, child) + half_extent_of(node, child));
}

SHARED_END

#endif
