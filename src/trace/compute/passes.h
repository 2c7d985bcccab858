#ifndef DAPPLE_TRACE_COMPUTE_PASSES_H
#define DAPPLE_TRACE_COMPUTE_PASSES_H

#include "geometry/crowd_table.h"
#include "trace/compute/node.h"

TRACE_BEGIN

// From this bit up, traverse.comp's VARIANT is the size of a ray's stack.
const uint STACK_SIZE_SHIFT = 16u;

// A merged shape for each mask, and four top levels.
const uint MOST_ROOTS = 7u;

struct Traverse {
    Job job;
    IN(TreeNode) nodes;
    IN(vec4) triangles;
    IN(TreeObject) objects;
    uvec2 roots[MOST_ROOTS];  // A node and a mask. The last is visited first; merged shapes come after top levels
    uint root_count;
    uvec2 merged_nodes;  // The first, and how many
};

// Nodes that can be refitted, and their triangles, come first in their buffers.
struct Refit {
    OUT(TreeNode) nodes;
    OUT(vec4) triangles;
    OUT(Box) boxes;  // Around each node
    IN(TreeObject) objects;
    IN(Instance) instances;
    IN(vec3) positions;
    IN(uvec3) corners;  // Of each triangle, in `positions`
    IN(uint) schedule;  // Nodes
    uint first;         // In the schedule
    uint count;
};

// Follows the slots of a crowd whose instances have changed since an update.
struct CrowdObjects {
    IN(CrowdPage) pages;
    IN(MemberChoice) choices;
    IN(Instance) instances;
    IN(uint) roots;  // Of each stock mesh
    OUT(TreeObject) objects;
    uint page_count;
    uint first_object;
    uint first_instance;
    uint parts_per_member;
    uint followed;
};

SHARED_END

#endif
