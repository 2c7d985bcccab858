#ifndef DAPPLE_TESTS_MATERIAL_PASSES_H
#define DAPPLE_TESTS_MATERIAL_PASSES_H

#include "shading/material/material_table.h"

SHARED_BEGIN

// A point of the plane z = 0, whose front faces +Z and whose tangent is +X, and the way to its viewer.
struct Site {
    uint material;
    vec3 wo;
    vec3 normal;
    vec2 uv;
    float footprint;
    vec4 color;
    vec3 throughput;
};

// What MaterialScatter does with each input: draw a direction by one of the samplers, or take it as the direction.
const uint SAMPLE_ALL = 0u;
const uint SAMPLE_DIFFUSE = 1u;
const uint SAMPLE_SPECULAR = 2u;
const uint EVALUATE_ONLY = 3u;

// A BsdfSample, and the BsdfValue in its direction. The arrays are indexed by sampler.
struct Scattered {
    vec3 direction;
    vec3 weight;
    float pdf;
    uint sharp;
    uint through_glass;
    vec3 values[3];
    float pdfs[3];
    vec3 albedo;  // That the chosen sampler promises
};
BUFFER_OF(Scattered, 4);

struct MaterialScatter {
    MaterialTable materials;
    IN(vec3) inputs;
    OUT(Scattered) results;
    Site site;
    uint task;
    uint count;
};

struct Description {
    vec3 normal;
    vec3 face;
    float roughness;
    float transmission;
    float eta;
    vec3 diffuse_albedo;
    vec3 specular_albedo;
    vec3 reflected_direction;
    vec3 reflected;
    vec3 refracted_direction;
    vec3 refracted;
    vec3 value;  // Toward MaterialDescribe::wi
    vec3 coarse_albedo;
    vec3 emission;
    vec3 unlit_color;
    float coverage;
    vec3 absorption;
};
BUFFER_OF(Description, 4);

// Describes the Bsdf of the site, or the one in `words`, and stores it there.
struct MaterialDescribe {
    MaterialTable materials;
    OUT(uint) words;
    OUT(Description) result;
    Site site;
    vec3 wi;
    uint drops_sharp_lobes;
    uint reloads;
};

const uint STORED_INDEX = 1u;
const uint STORED_STRIDE = 3u;

SHARED_END

#endif
