#ifndef DAPPLE_SHADING_WEATHER_PASSES_H
#define DAPPLE_SHADING_WEATHER_PASSES_H

#include "shading/weather/media_table.h"

SHARED_BEGIN

// Each table is made from those before it.
const uint AIR_DEPTHS = 0u;
const uint AIR_GLOWS = 1u;
const uint AIR_SKYLIGHTS = 2u;

struct WeatherAirTables {
    AirTable air;
    OUT(vec4) table;
    uint which;
};

struct WeatherCloudDepths {
    CloudTable clouds;
    OUT(uint) depths;
};

// A VARIANT: the scene has weather. Without it, the ground fades into the horizon as a backdrop should.
const uint SKY_MAP_WEATHER = 1u;

struct WeatherSkyMap {
    MediaTable media;
    OUT(vec3) texels;
    uvec2 size;
    vec3 viewpoint;
    uint first_row;
    uint row_step;
};

SHARED_END

#endif
