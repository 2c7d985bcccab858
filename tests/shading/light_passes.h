#ifndef DAPPLE_TESTS_LIGHT_PASSES_H
#define DAPPLE_TESTS_LIGHT_PASSES_H

#include "shading/world.h"

SHARED_BEGIN

// What light_ask.comp does with each input.
const uint ASK_TRAIL = 0u;    // Ignores it, and follows the trail of the triangle light with the thread's number
const uint ASK_LOCAL = 1u;    // Samples the lamps and triangles
const uint ASK_DISTANT = 2u;  // Samples the environment

struct LightAnswer {
    vec3 direction;
    vec3 light;
    float pdf;
    float pdf_for_rays;  // As a ray that happened to go this way would compute it
    uint leaf;
    float probability;
};
BUFFER_OF(LightAnswer, 4);

struct LightAsk {
    WorldTables world;
    IN(vec3) inputs;
    OUT(LightAnswer) answers;
    vec3 position;
    vec3 normal;
    uint count;
};

SHARED_END

#endif
