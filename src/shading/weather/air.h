// The Earth's air: molecules, aerosols and ozone, at 630, 550 and 455 nm.
#ifndef DAPPLE_SHADING_WEATHER_AIR_H
#define DAPPLE_SHADING_WEATHER_AIR_H

#include "shading/weather/media_table.h"

SHARED_BEGIN

#ifdef __cplusplus
using glm::abs;
using glm::exp;
using glm::max;
using glm::smoothstep;
using glm::sqrt;
#endif

const float PLANET_RADIUS = 6.36e6f;
const float AIR_TOP = 8.0e4f;
const float SUN_RADIUS = 0.0046251f;  // Radians

// Per metre where each is densest. Molecules scatter as the inverse fourth power of the wavelength.
SHARED_VECTOR vec3 MOLECULE_SCATTERING = vec3(7.0e-6f, 12.1e-6f, 25.8e-6f);
SHARED_VECTOR vec3 AEROSOL_EXTINCTION = vec3(3.0e-5f, 3.33e-5f, 3.85e-5f);
SHARED_VECTOR vec3 OZONE_ABSORPTION = vec3(1.95e-6f, 1.85e-6f, 0.12e-6f);
const float AEROSOL_ALBEDO = 0.95f;
const float AEROSOL_ANISOTROPY = 0.72f;

const float MOLECULE_SCALE_HEIGHT = 8000.0f;
const float AEROSOL_SCALE_HEIGHT = 1200.0f;
const float OZONE_HEIGHT = 25000.0f;
const float OZONE_REACH = 15000.0f;

struct AirMix {
    vec3 molecules;  // Scattering
    vec3 aerosols;
    vec3 extinction;
};

// `haze` scales the aerosols.
SHARED_FUNCTION AirMix air_mix(float height, vec3 haze) {
    const float above = max(height, 0.0f);
    const vec3 aerosols = AEROSOL_EXTINCTION * (haze * exp(-above / AEROSOL_SCALE_HEIGHT));
    AirMix air;
    air.molecules = MOLECULE_SCATTERING * exp(-above / MOLECULE_SCALE_HEIGHT);
    air.aerosols = aerosols * AEROSOL_ALBEDO;
    air.extinction =
        air.molecules + aerosols + OZONE_ABSORPTION * max(1.0f - abs(above - OZONE_HEIGHT) / OZONE_REACH, 0.0f);
    return air;
}

// The height along a straight ray is x + y t + z t^2. A paraboloid stands for the planet: it strays 63 m from the
// sphere in 600 km, and keeps a float's digits near the camera.
SHARED_FUNCTION vec3 course_from(float height, float rise) {
    return vec3(height, rise, max(1.0f - rise * rise, 1e-6f) / (2.0f * PLANET_RADIUS));
}

SHARED_FUNCTION float height_along(vec3 course, float distance) {
    return course.x + (course.y + course.z * distance) * distance;
}

// Between which distances the ray is below a height. Both are negative if it never is.
SHARED_FUNCTION vec2 span_below(vec3 course, float height) {
    const float above = course.x - height;
    const float squared = course.y * course.y - 4.0f * course.z * above;
    if (squared <= 0.0f) {
        return vec2(-1.0f);
    }
    const float sum = 0.5f * (abs(course.y) + sqrt(squared));
    return course.y < 0.0f ? vec2(above / sum, sum / course.z) : vec2(-sum / course.z, -above / sum);
}

// The cosine of its zenith angle.
SHARED_FUNCTION float horizon_from(float height) {
    return -sqrt(2.0f * max(height, 0.0f) / PLANET_RADIUS);
}

// The share of the sun's disc that is above it.
SHARED_FUNCTION float share_above_horizon(float height, float rise) {
    return smoothstep(-SUN_RADIUS, SUN_RADIUS, rise - horizon_from(height));
}

// Out to space, along the horizon at the lowest.
SHARED_FUNCTION vec3 air_depth_from(float height, float rise, vec3 haze) {
    const int steps = 96;
    const vec3 course = course_from(height, max(rise, horizon_from(height)));
    const float reach = max(span_below(course, AIR_TOP).y, 0.0f);
    vec3 depth = vec3(0.0f);
    for (int index = 0; index < steps; ++index) {
        const float root = (float(index) + 0.5f) / float(steps);
        depth += air_mix(height_along(course, reach * root * root), haze).extinction * (2.0f * root);
    }
    return depth * (reach / float(steps));
}

SHARED_END

#endif
