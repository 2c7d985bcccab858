#ifndef DAPPLE_GEOMETRY_DEFORM_H
#define DAPPLE_GEOMETRY_DEFORM_H

#include "geometry/instance.h"

SHARED_BEGIN

struct Influence {
    uvec2 joints;  // Four of 16 bits
    vec4 weights;
};
BUFFER_OF(Influence, 8);

struct Displacement {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};
BUFFER_OF(Displacement, 4);

struct Deform {
    OUT(vec3) positions;
    OUT(uint) directions;
    IN(Influence) influences;        // Set after set, each with an entry for every vertex
    IN(Displacement) displacements;  // Target after target, likewise
    IN(mat4x3) joints;
    IN(float) morph_weights;
    Streams rest;
    Streams posed;
    uint vertex_count;
    uint influence_sets;
    uint target_count;
};

SHARED_END

#endif
