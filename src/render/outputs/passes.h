#ifndef DAPPLE_RENDER_OUTPUTS_PASSES_H
#define DAPPLE_RENDER_OUTPUTS_PASSES_H

#include "render/calibrated/lens_map.h"
#include "render/view.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

// Rays are in tiled order.
struct OutputsAim {
    OUT(Ray) rays;
    View view;
    LensMap lens;
    uint turn;  // ABSENT for each pixel's centre, or else which of its samples
    uint seed;
};

const uint OUTPUTS_SHADE = 1u;  // A VARIANT, for normals and albedo
const uint OUTPUTS_MOTION = 2u;

// A pixel holds the device's instance. For one of a landscape, which is no node, it holds this bit and the material.
const uint ONLY_MATERIAL = 1u << 31u;

// Any output may be null.
struct OutputsResolve {
    WorldTables world;
    IN(mat4x3) previous_transforms;
    IN(Ray) rays;
    IN(Hit) hits;
    OUT(float) depth;
    OUT(vec3) normal;
    OUT(vec3) albedo;
    OUT(vec2) motion;
    OUT(uint) instance;
    View view;
    View previous_view;
    LensMap lens;
    LensMap previous_lens;
    uint first_moving;
    uint node_instances;
};

// Into the formats of an application's images. Either pair may be null.
struct OutputsConvert {
    IN(vec4) radiance;
    OUT(uvec2) halves;
    IN(float) depth;
    OUT(float) reversed_depth;
    uint pixels;
    float near;
};

SHARED_END

#endif
