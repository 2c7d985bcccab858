#ifndef DAPPLE_SHADING_LIGHTS_PROFILE_GLSL
#define DAPPLE_SHADING_LIGHTS_PROFILE_GLSL

#include "geometry/directions.h"
#include "shading/lights/light_table.h"
#include "shading/sampling.glsl"

// The share of a lamp's intensity that its profile sends along a direction.
float profile_factor(IN(float) words, PointLight lamp, vec3 direction) {
    const float first_angle = words.at[lamp.profile + PROFILE_FIRST_ANGLE];
    const float last_angle = words.at[lamp.profile + PROFILE_LAST_ANGLE];
    const vec2 steps =
        vec2(words.at[lamp.profile + PROFILE_POLAR_STEPS], words.at[lamp.profile + PROFILE_AZIMUTH_STEPS]);
    const vec2 sideways = direction * mat2x3(unpack_direction(lamp.across), unpack_direction(lamp.up));
    const float polar_angle = min(atan(length(sideways), dot(direction, lamp.axis)), PI);
    if (polar_angle < first_angle || polar_angle > last_angle) {
        return 0.0;
    }
    const float turn = sideways == vec2(0.0) ? 0.0 : fract(atan(sideways.y, sideways.x) / (2.0 * PI));
    const vec2 place = vec2((polar_angle - first_angle) / (last_angle - first_angle), turn) * steps;
    const vec2 cell = min(floor(place), steps - 1.0);
    const vec2 blend = place - cell;
    const uint plane_length = uint(steps.x) + 1u;
    const uvec2 planes = lamp.profile + PROFILE_FACTORS + (uint(cell.y) + uvec2(0u, 1u)) * plane_length + uint(cell.x);
    return mix(mix(words.at[planes.x], words.at[planes.x + 1u], blend.x),
               mix(words.at[planes.y], words.at[planes.y + 1u], blend.x), blend.y);
}

#endif
