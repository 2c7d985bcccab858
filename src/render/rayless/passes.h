#ifndef DAPPLE_RENDER_RAYLESS_PASSES_H
#define DAPPLE_RENDER_RAYLESS_PASSES_H

#include "render/raster/map.h"

SHARED_BEGIN

// VARIANT bits
const uint MARCH_ON_SCREEN = 1u;  // There is a flat picture, and not only a cube
const uint MARCH_TO_GLASS = 2u;

struct RaylessMarch {
    GeometryTable geometry;
    MapTable screen;
    MapTable glass_backs;  // In the screen's view
    MapTable cube;
    IN(uint) count;
    IN(Ray) rays;
    OUT(Hit) hits;
    uint steps;
    uint key;
};

struct RaylessOcclude {
    MapTable screen;
    IN(uint) count;
    IN(Ray) rays;
    OUT(uint) answers;
    uint if_met;
    uint if_clear;
    uint key;
};

SHARED_END

#endif
