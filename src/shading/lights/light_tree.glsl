// Chooses one of many lamps and emissive triangles by what it may give to a point.
#ifndef DAPPLE_SHADING_LIGHTS_LIGHT_TREE_GLSL
#define DAPPLE_SHADING_LIGHTS_LIGHT_TREE_GLSL

#include "geometry/directions.h"
#include "shading/lights/light_table.h"

// A point to be lit. Its normal is zero if light may arrive from either side.
struct Receiver {
    vec3 position;
    vec3 normal;
};

vec3 unpack_receiver_normal(uint bits) {
    return bits == NO_DIRECTION ? vec3(0.0) : unpack_direction(bits);
}

// Angles are (cos, sin) pairs.
vec2 angle_of(float cosine) {
    return vec2(cosine, sqrt(max(1.0 - cosine * cosine, 0.0)));
}

// max(angle - slack, 0)
vec2 reduce_angle(vec2 angle, vec2 slack) {
    return angle.x >= slack.x ? vec2(1.0, 0.0) : vec2(dot(angle, slack), angle.y * slack.x - angle.x * slack.y);
}

float node_importance(LightNode node, Receiver receiver) {
    const vec3 offset = node.center - receiver.position;
    const float squared = max(dot(offset, offset), 1e-30);
    const vec3 toward = offset * inversesqrt(squared);
    const float size = node.radius * node.radius / squared;
    const vec2 subtended = size >= 1.0 ? vec2(-1.0, 0.0) : sqrt(vec2(1.0 - size, size));

    const vec2 cosines = unpackSnorm2x16(node.angles);
    float leaving = 1.0;
    if (cosines.x > -1.0) {
        const vec2 from_axis = angle_of(-dot(unpack_direction(node.axis), toward));
        leaving = reduce_angle(reduce_angle(from_axis, angle_of(cosines.x)), subtended).x;
    }
    const bool one_sided = receiver.normal != vec3(0.0);
    const float arriving = one_sided ? reduce_angle(angle_of(dot(receiver.normal, toward)), subtended).x : 1.0;
    if (leaving <= cosines.y || arriving <= 0.0) {
        return 0.0;
    }
    return node.intensity * max(leaving, 1e-3) * arriving / (squared + 0.25 * node.radius * node.radius);
}

// The probability of the first of two children, or -1 if neither gives any light.
float first_child_share(LightNode first, LightNode second, Receiver receiver) {
    const float importance = node_importance(first, receiver);
    const float sum = importance + node_importance(second, receiver);
    return sum > 0.0 ? importance / sum : -1.0;
}

// Returns a leaf. The probability is 0 if there is none.
uint choose_light(LightTable lights, Receiver receiver, float u, out float probability) {
    probability = lights.node_count > 0u ? 1.0 : 0.0;
    uint child = lights.node_count > 0u ? lights.nodes.at[0].child : LEAF_POINT;
    while (child <= LEAF_INDEX) {
        const LightNode first = lights.nodes.at[child];
        const LightNode second = lights.nodes.at[child + 1u];
        const float share = first_child_share(first, second, receiver);
        if (share < 0.0) {
            probability = 0.0;
            break;
        }
        const bool takes_first = u < share;
        const float taken = takes_first ? share : 1.0 - share;
        probability *= taken;
        u = min((takes_first ? u : u - share) / taken, 0.99999994);
        child = takes_first ? first.child : second.child;
    }
    return child;
}

// The trail of a triangle of the scene; 0 if the tree never chooses it.
uint trail_of(LightTable lights, uint instance, uint triangle) {
    const uint first = lights.first_trails.at[instance];
    return first == ABSENT ? 0u : lights.trails.at[first + triangle];
}

float trail_probability(LightTable lights, Receiver receiver, uint trail) {
    float probability = 1.0;
    for (uint child = lights.nodes.at[0].child; trail > 1u && probability > 0.0; trail >>= 1u) {
        const LightNode first = lights.nodes.at[child];
        const LightNode second = lights.nodes.at[child + 1u];
        const float share = first_child_share(first, second, receiver);
        probability *= share < 0.0 ? 0.0 : ((trail & 1u) == 0u ? share : 1.0 - share);
        child = (trail & 1u) == 0u ? first.child : second.child;
    }
    return probability;
}

#endif
