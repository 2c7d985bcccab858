// Chooses one of many lamps and emissive triangles by what it may give to a point.
#ifndef DAPPLE_SHADING_LIGHTS_LIGHT_TREE_GLSL
#define DAPPLE_SHADING_LIGHTS_LIGHT_TREE_GLSL

#include "geometry/directions.h"
#include "geometry/features.h"
#include "shading/lights/light_table.h"

// A point to be lit. Its normal is zero if light may arrive from either side.
struct Receiver {
    vec3 position;
    vec3 normal;
};

vec3 unpack_receiver_normal(uint bits) {
    return bits == NO_DIRECTION ? vec3(0.0) : unpack_direction(bits);
}

// A node as the receiver sees it.
struct TreePlace {
    vec3 offset;
    float radius;
    uint node;  // As LightNode::children
};

// The four children of a node, one in each component.
struct Children {
    vec4 x;
    vec4 y;
    vec4 z;
    vec4 radius;
    vec4 importance;
};

uvec4 bytes_of(uint word) {
    return (uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u;
}

vec4 complement_of(vec4 sine_or_cosine) {
    return sqrt(max(1.0 - sine_or_cosine * sine_or_cosine, 0.0));
}

// The cosine at which light may leave each child toward the receiver, or 0 if the receiver is outside all its cones.
// `subtended` is the sine of the angular radius of the child's sphere.
vec4 leaving_cosines(uvec4 cones, Children children, vec4 inverse_distance, vec4 subtended) {
    vec4 x = vec4(cones & 255u) / 127.0 - 1.0;
    vec4 y = vec4((cones >> 8u) & 255u) / 127.0 - 1.0;
    const vec4 z = 1.0 - abs(x) - abs(y);
    const vec4 fold = max(-z, 0.0);
    x += mix(-fold, fold, lessThan(x, vec4(0.0)));
    y += mix(-fold, fold, lessThan(y, vec4(0.0)));
    const vec4 cosine =
        -(x * children.x + y * children.y + z * children.z) * inverse_distance * inversesqrt(x * x + y * y + z * z);

    // The angle from the axis, less the spread and the sphere's angular radius.
    const vec4 half_spread = vec4((cones >> 16u) & 255u) / 255.0;
    const vec4 spread_cosine = 1.0 - 2.0 * half_spread * half_spread;
    const vec4 spread_sine = complement_of(spread_cosine);
    const vec4 sine = complement_of(cosine);
    const vec4 rest_cosine = cosine * spread_cosine + sine * spread_sine;
    const vec4 rest_sine = sine * spread_cosine - cosine * spread_sine;
    const vec4 sphere_cosine = complement_of(subtended);
    const vec4 inside = max(max(cosine - spread_cosine, rest_cosine - sphere_cosine), subtended - 1.0);
    const vec4 leaving =
        mix(rest_cosine * sphere_cosine + rest_sine * subtended, vec4(1.0), greaterThanEqual(inside, vec4(0.0)));

    const float least = 0.02;  // A wide cone gives light even where this cosine says that it is turned away
    const vec4 half_cone = vec4(cones >> 24u) / 255.0;
    return mix(vec4(0.0), max(leaving, least), greaterThanEqual(leaving, 1.0 - 2.0 * half_cone * half_cone));
}

// A child's importance is 0 only if none of its lights can reach the receiver.
Children children_of(IN(LightNode) nodes, TreePlace place, vec3 normal) {
    const uint index = place.node & CHILD_INDEX;
    const uvec4 centers = nodes.at[index].centers;
    const float unit = place.radius / CENTER_STEPS;
    Children children;
    children.x = place.offset.x + (vec4(centers & 1023u) - CENTER_STEPS) * unit;
    children.y = place.offset.y + (vec4((centers >> 10u) & 1023u) - CENTER_STEPS) * unit;
    children.z = place.offset.z + (vec4(centers >> 20u) - CENTER_STEPS) * unit;
    children.radius =
        place.radius * uintBitsToFloat(SMALLEST_RADIUS + (bytes_of(nodes.at[index].radii) << RADIUS_SHIFT));

    const uvec4 levels = bytes_of(nodes.at[index].intensities);
    const vec4 intensity =
        mix(uintBitsToFloat(FAINTEST_INTENSITY + (levels << INTENSITY_SHIFT)), vec4(0.0), equal(levels, uvec4(0u)));
    const vec4 squared = children.x * children.x + children.y * children.y + children.z * children.z;
    const vec4 inverse_distance = inversesqrt(max(squared, 1e-30));
    children.importance = intensity / (squared + 0.25 * children.radius * children.radius);
    if (normal != vec3(0.0)) {
        const vec4 top = children.x * normal.x + children.y * normal.y + children.z * normal.z + children.radius;
        children.importance *= clamp(top * inverse_distance, 0.0, 1.0);
    }
    if ((place.node & NODE_HAS_CONES) != 0u) {
        children.importance *= leaving_cosines(nodes.at[index].cones, children, inverse_distance,
                                               min(children.radius * inverse_distance, 1.0));
    }
    return children;
}

float component(vec4 values, uint which) {
    return which < 2u ? (which == 0u ? values.x : values.y) : (which == 2u ? values.z : values.w);
}

// The sums of the first one, two, three and four.
vec4 running_sums(vec4 values) {
    precise vec4 sums = values;
    sums.y += sums.x;
    sums.z += sums.y;
    sums.w += sums.z;
    return sums;
}

TreePlace child_place(IN(LightNode) nodes, TreePlace place, Children children, uint turn) {
    return TreePlace(vec3(component(children.x, turn), component(children.y, turn), component(children.z, turn)),
                     component(children.radius, turn), nodes.at[place.node & CHILD_INDEX].children[turn]);
}

TreePlace root_place(LightTable lights, bool second, Receiver receiver) {
    const LightRoot root = second ? lights.second_tree : lights.tree;
    return TreePlace(root.center - receiver.position, root.radius, root.node);
}

// The probability of starting in the second tree.
float second_tree_share(LightTable lights, Receiver receiver) {
    if (!HAS(TWO_LIGHT_TREES) || lights.second_tree.intensity == 0.0) {
        return 0.0;
    }
    const vec4 first = children_of(lights.nodes, root_place(lights, false, receiver), receiver.normal).importance;
    const vec4 second = children_of(lights.nodes, root_place(lights, true, receiver), receiver.normal).importance;
    const vec2 sums =
        vec2(running_sums(first).w * lights.tree.intensity, running_sums(second).w * lights.second_tree.intensity);
    return sums.y > 0.0 ? sums.y / (sums.x + sums.y) : 0.0;
}

const float BELOW_ONE = 0.9999999;

// Returns a leaf. The probability is 0 if there is none.
uint choose_light(LightTable lights, Receiver receiver, float u, out float probability) {
    const float share = second_tree_share(lights, receiver);
    const bool second = u < share;
    probability = second ? share : 1.0 - share;
    u = (second ? u : u - share) / probability;
    TreePlace place = root_place(lights, second, receiver);
    while (place.node < LEAF_TRIANGLE && probability > 0.0) {
        const Children children = children_of(lights.nodes, place, receiver.normal);
        const vec4 sums = running_sums(children.importance);
        const float target = clamp(u, 0.0, BELOW_ONE) * sums.w;
        const uint turn = uint(target >= sums.x) + uint(target >= sums.y) + uint(target >= sums.z);
        const float taken = component(children.importance, turn);
        probability = taken > 0.0 ? probability * (taken / sums.w) : 0.0;
        u = (target - component(vec4(0.0, sums.xyz), turn)) / taken;
        place = child_place(lights.nodes, place, children, turn);
    }
    return place.node;
}

// The trail of a triangle of the scene; 0 if the tree never chooses it.
uint trail_of(LightTable lights, uint instance, uint triangle) {
    const uint first = lights.first_trails.at[instance];
    return first == ABSENT ? 0u : lights.trails.at[first + triangle];
}

float trail_probability(LightTable lights, Receiver receiver, uint trail) {
    const float share = second_tree_share(lights, receiver);
    const bool second = HAS(TWO_LIGHT_TREES) && (trail & TRAIL_IN_SECOND_TREE) != 0u;
    float probability = second ? share : 1.0 - share;
    TreePlace place = root_place(lights, second, receiver);
    for (; place.node < LEAF_TRIANGLE && probability > 0.0; trail >>= 2u) {
        const Children children = children_of(lights.nodes, place, receiver.normal);
        const float taken = component(children.importance, trail & 3u);
        probability = taken > 0.0 ? probability * (taken / running_sums(children.importance).w) : 0.0;
        place = child_place(lights.nodes, place, children, trail & 3u);
    }
    return probability;
}

#endif
