// Light in the air, from tables of transmittance and of multiple scattering (Hillaire 2020).
#ifndef DAPPLE_SHADING_WEATHER_AIR_GLSL
#define DAPPLE_SHADING_WEATHER_AIR_GLSL

#include "shading/sampling.glsl"
#include "shading/weather/air.h"
#include "shading/weather/media_table.h"

// Henyey and Greenstein's, for light that turns by an angle of this cosine.
float phase(float anisotropy, float cosine) {
    const float spread = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    return (1.0 - anisotropy * anisotropy) / (4.0 * PI * spread * sqrt(spread));
}

bool has_air(AirTable air) {
    return IS_SET(air.depths);
}

float height_of(AirTable air, vec3 point) {
    const vec3 offset = point - air.foot;
    return offset.y + dot(offset.xz, offset.xz) / (2.0 * PLANET_RADIUS);
}

vec3 up_at(AirTable air, vec3 point) {
    return normalize((point - air.foot) / PLANET_RADIUS + vec3(0.0, 1.0, 0.0));
}

vec3 course_of(AirTable air, vec3 origin, vec3 direction) {
    const float tilt = dot(origin.xz - air.foot.xz, direction.xz) / PLANET_RADIUS;
    return course_from(height_of(air, origin), direction.y) + vec3(0.0, tilt, 0.0);
}

// FARTHEST_MEDIUM if the ray misses it. From below the ground, a ray that goes down meets it at once.
float distance_to_ground(AirTable air, vec3 origin, vec3 direction) {
    vec3 course = course_of(air, origin, direction);
    course.x = max(course.x, 1.0);
    const float distance = span_below(course, 0.0).x;
    return has_air(air) && distance > 0.0 ? min(distance, FARTHEST_MEDIUM) : FARTHEST_MEDIUM;
}

vec3 read_air_table(IN(vec4) table, uvec2 size, vec2 share) {
    const vec2 place = clamp(share, 0.0, 0.99999) * vec2(size - 1u);
    const uint first = uint(place.y) * size.x + uint(place.x);
    const vec2 blend = fract(place);
    return mix(mix(table.at[first].rgb, table.at[first + 1u].rgb, blend.x),
               mix(table.at[first + size.x].rgb, table.at[first + size.x + 1u].rgb, blend.x), blend.y);
}

// All tables are finest near the ground and the horizon. Twilight ends at the square of this below it.
const float TWILIGHT_ROOT = 0.6;

float row_of(float height) {
    return sqrt(max(height, 0.0) / AIR_TOP);
}

// The share of a light above the air that comes straight to a height. `rise` is the cosine of its zenith angle.
vec3 direct_share(AirTable air, float height, float rise) {
    const float horizon = horizon_from(height);
    const vec2 place = vec2(sqrt(max(rise - horizon, 0.0) / (1.0 - horizon)), row_of(height));
    return exp(-read_air_table(air.depths, AIR_DEPTHS_SIZE, place)) * share_above_horizon(height, rise);
}

// From `glows` or `skylights`.
vec3 scattered_share(IN(vec4) table, float height, float rise) {
    const float column = (sign(rise) * sqrt(abs(rise)) + TWILIGHT_ROOT) / (1.0 + TWILIGHT_ROOT);
    return exp(read_air_table(table, AIR_GLOWS_SIZE, vec2(column, row_of(height))));
}

// Per metre and steradian.
vec3 air_scattering(AirMix air, float cosine) {
    return air.molecules * (3.0 / (16.0 * PI) * (1.0 + cosine * cosine)) +
           air.aerosols * phase(AEROSOL_ANISOTROPY, cosine);
}

// What a stretch of a ray adds to the light from beyond it, and how much of that it lets through.
struct Veil {
    vec3 light;
    vec3 transmittance;
};

const Veil NO_VEIL = Veil(vec3(0.0), vec3(1.0));

Veil before(Veil near, Veil far) {
    return Veil(near.light + near.transmittance * far.light, near.transmittance * far.transmittance);
}

// 1 - exp(-depth), which keeps its digits in thin air.
vec3 opacity_of(vec3 depth) {
    return mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), lessThan(depth, vec3(0.005)));
}

// Of an even medium that adds `source` per metre.
Veil even_veil(vec3 source, vec3 extinction, float distance) {
    const vec3 opacity = opacity_of(extinction * distance);
    return Veil(source * opacity / max(extinction, 1e-30), 1.0 - opacity);
}

#endif
