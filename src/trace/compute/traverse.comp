// The `compute` tracer: one thread takes one ray through four-wide trees.
#include "gpu/list_pass.glsl"
#include "trace/compute/passes.h"
#include "trace/compute/triangle.glsl"

PARAMETERS(Traverse);

#include "trace/questions.glsl"

#include "trace/compute/nearest.glsl"

const uint STACK_SIZE = (VARIANT >> STACK_SIZE_SHIFT) + 1u;
const float MISSED = 3e38;
const float FURTHEST = 1e30;      // Keeps every entry distance below MISSED
const float NEARLY_ZERO = 1e-20;  // Stands in for a direction's zeros, whose inverses would make NaNs
const float FAR_MARGIN = 1.0 + 4.0 * BOX_ROUNDING;

// The stack is plain local memory. In shared memory it would crowd the nodes out of the cache, and measures slower.
uint stack[STACK_SIZE];
uint stack_top;
uint link;  // What the ray visits next

// The ray, in the space of the tree that it is in. It meets the plane at `p` after p * per_unit + at_zero.
vec3 per_unit;
vec3 at_zero;
ShearedRay sheared;
uint first_instance;

Met met;
uint steps = 0u;  // The compiler drops it unless VARIANT has COUNT_STEPS

void push_if(bool wanted, uint later) {
    if (wanted) {
        stack[stack_top++] = later;
    }
}

uint pop() {
    return stack[--stack_top];
}

void aim_at_boxes(vec3 origin, vec3 direction) {
    per_unit = 1.0 / mix(direction, vec3(NEARLY_ZERO), lessThan(abs(direction), vec3(NEARLY_ZERO)));
    at_zero = -origin * per_unit;
}

void aim(vec3 origin, vec3 direction) {
    aim_at_boxes(origin, direction);
    sheared = shear_ray(origin, direction);
}

bool meets_box(vec3 center, vec3 half_extent, out float entry) {
    const vec3 middle = fma(center, per_unit, at_zero);
    const vec3 near = fma(-half_extent, abs(per_unit), middle);
    const vec3 far = fma(half_extent, abs(per_unit), middle);
    entry = max(max(near.x, near.y), max(near.z, 0.0));
    return entry <= min(min(far.x, far.y), min(far.z, met.distance)) * FAR_MARGIN;
}

void order(inout vec4 entries, inout uvec4 links, int one, int other) {
    const bvec2 swap = bvec2(entries[other] < entries[one]);
    const vec2 two_entries = mix(vec2(entries[one], entries[other]), vec2(entries[other], entries[one]), swap);
    const uvec2 two_links = mix(uvec2(links[one], links[other]), uvec2(links[other], links[one]), swap);
    entries[one] = two_entries.x;
    entries[other] = two_entries.y;
    links[one] = two_links.x;
    links[other] = two_links.y;
}

void visit_node() {
    ++steps;
    const TreeNode node = pass.nodes.at[link];
    vec4 entries;
    bvec4 hits;
    uvec4 links;
    [[unroll]] for (uint child = 0u; child < NODE_WIDTH; ++child) {
        hits[child] = meets_box(center_of(node, child), half_extent_of(node, child), entries[child]);
        links[child] = link_of(node, child);
    }
    // Among merged triangles the largest child is the likeliest to hold an occluder; among objects, the nearest.
    if (QUESTION == FIND_ANY && !MAY_MEET(WORLD_OBJECTS)) {
        push_if(hits.w && any(hits.xyz), links.w);
        push_if(hits.z && any(hits.xy), links.z);
        push_if(hits.y && hits.x, links.y);
        link = hits.x ? links.x : (hits.y ? links.y : (hits.z ? links.z : links.w));
    } else {
        const bool by_size = QUESTION == FIND_ANY && link - pass.merged_nodes.x < pass.merged_nodes.y;
        entries = mix(vec4(MISSED), by_size ? vec4(0.0, 1.0, 2.0, 3.0) : entries, hits);
        order(entries, links, 0, 1);
        order(entries, links, 2, 3);
        order(entries, links, 0, 2);
        order(entries, links, 1, 3);
        order(entries, links, 1, 2);
        push_if(entries.w < MISSED, links.w);
        push_if(entries.z < MISSED, links.z);
        push_if(entries.y < MISSED, links.y);
        link = links.x;
    }
    if (!any(hits)) {
        link = pop();
    }
}

bool is_closer(float distance, uint source) {
    return distance > 0.0 && (QUESTION == FIND_ANY ? distance < met.distance : comes_before(distance, source, met));
}

void visit_leaf(uint ray_flags, Passed passed) {
    uint word;
    do {
        ++steps;
        const uvec3 rows = 3u * (link++ & LINK_INDEX) + turned_axes(sheared);
        const mat3x4 axes = mat3x4(pass.triangles.at[rows.x], pass.triangles.at[rows.y], pass.triangles.at[rows.z]);
        // The three are equal. Using them all keeps each load whole, where the compiler would split it in two.
        word = floatBitsToUint(axes[0].w) | floatBitsToUint(axes[1].w) | floatBitsToUint(axes[2].w);
        const uint source = word & LINK_INDEX;
        Intersection at;
        if (intersect(sheared, mat3(axes), at) && is_closer(at.distance, source) &&
            !is_skipped(ray_flags, at.front, word) &&
            counts(pass.job.world, Candidate(source, first_instance, at.weights), at.front, at.distance, ray_flags,
                   QUESTION == WALK_THROUGH, passed)) {
            const Met found = Met(source, first_instance, QUESTION == FIND_ANY ? met.distance : at.distance, at.front);
            met = QUESTION == WALK_THROUGH ? keep(found, met) : found;
        }
    } while ((word & LAST_IN_LEAF) == 0u);
    link = QUESTION == FIND_ANY && met.source != ABSENT ? LINK_END : pop();
}

// The ray is read again, which is cheaper than holding it in registers. No triangle is in world space from here on.
void enter_or_leave_object(uint index, uint ray_flags) {
    const Ray ray = pass.job.rays.at[index];
    if (link == LINK_LEAVE_OBJECT) {
        link = pop();
        if (is_node(link) || link == LINK_END) {
            aim_at_boxes(ray.origin, ray.direction);
            return;
        }
    }
    ++steps;
    const TreeObject object = pass.objects.at[link & LINK_INDEX];
    const mat3 to_shape = mat3(object.to_x, object.to_y, object.to_z);
    const bool enters = (object.mask & ray_flags) != 0u;
    push_if(enters, LINK_LEAVE_OBJECT);
    link = enters ? object.root : LINK_LEAVE_OBJECT;
    aim((ray.origin - object.origin) * to_shape, ray.direction * to_shape);
    first_instance = object.first_instance;
}

void search(uint index, Ray ray, Passed passed) {
    met = Met(ABSENT, 0u, min(ray.reach, FURTHEST), false);
    first_instance = 0u;
    aim(ray.origin, ray.direction);
    stack_top = 0u;
    link = LINK_END;
    for (uint root = 0u; root < pass.root_count; ++root) {
        const bool wanted = (pass.roots[root].y & ray.flags) != 0u;
        push_if(wanted, link);
        link = wanted ? pass.roots[root].x : link;
    }
    // Two nodes, then a leaf: a thread that has reached one waits only briefly for the others of its subgroup.
    while (link != LINK_END) {
        [[unroll]] for (int turn = 0; turn < 2; ++turn) {
            if (is_node(link)) {
                visit_node();
            }
        }
        if (is_triangles(link)) {
            visit_leaf(ray.flags, passed);
        }
        if (MAY_MEET(WORLD_OBJECTS) && link >= LINK_OBJECT && link != LINK_END) {
            enter_or_leave_object(index, ray.flags);
        }
    }
}

Met find(uint index, Ray ray, Passed passed) {
    const Met next = QUESTION == WALK_THROUGH ? take_kept(passed) : NOTHING_MET;
    if (next.source != ABSENT || kept_all) {
        return next;
    }
    kept_count = kept_taken = 0u;
    search(index, ray, passed);
    kept_all = kept_count < MOST_KEPT;
    return QUESTION == WALK_THROUGH ? take_kept(passed) : met;
}

void main() {
    // The rays of a subgroup wait for each other at every step, so a short queue leaves lanes empty.
    const uint threads = gl_NumWorkGroups.x * gl_NumWorkGroups.y * GROUP_SIZE;
    const uint spread = uint(clamp(findMSB(threads / max(ray_count(), 1u)), 0, 5));
    const uint index = thread_index() >> spread;
    if (index << spread != thread_index()) {
        return;
    }
    answer(index);
    if ((VARIANT & COUNT_STEPS) != 0u && index < ray_count()) {
        pass.job.answers.at[index] = steps;
    }
}
