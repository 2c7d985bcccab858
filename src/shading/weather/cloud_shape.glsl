// Where the clouds are, and their shadow. Points here are in the layer's own space: X and Z drift with the wind, and Y
// is the height above its base, which follows the planet's curve.
#ifndef DAPPLE_SHADING_WEATHER_CLOUD_SHAPE_GLSL
#define DAPPLE_SHADING_WEATHER_CLOUD_SHAPE_GLSL

#include "shading/weather/air.glsl"

// How often the billows repeat in a period, and the share of the layer's thickness that they carve away.
const vec2 COARSE_BILLOWS = vec2(7.0, 0.5);
const vec2 FINE_BILLOWS = vec2(37.0, 0.17);

// The density is full this far inside, by cloud_inside().
const float CLOUD_EDGE = 0.09;

// A sun that is lower than this casts the shadow of one that is not, since a flat layer would have no end.
const float LOWEST_SHADOW_RISE = 0.08;

bool has_clouds(CloudTable clouds) {
    return IS_SET(clouds.cover);
}

vec3 in_cloud_space(MediaTable media, vec3 point) {
    const float height = height_of(media.air, point) + media.air.foot.y;
    return vec3(point.x + media.clouds.drift.x, height - media.clouds.base, point.z + media.clouds.drift.y);
}

float cover_at(CloudTable clouds, vec2 point) {
    const vec2 place = point * (float(CLOUD_COVER_SIDE) / clouds.period);
    const uvec2 cell = uvec2(ivec2(floor(place))) % CLOUD_COVER_SIDE;
    const uvec2 corners = clouds.cover.at[cell.y * CLOUD_COVER_SIDE + cell.x];
    const vec2 row = mix(unpackUnorm2x16(corners.x), unpackUnorm2x16(corners.y), fract(place.y));
    return mix(row.x, row.y, fract(place.x));
}

// 0 in the middle of a billow, and 1 in the deepest creases.
float crease_at(CloudTable clouds, vec3 point, float repeats) {
    const vec3 place = point * (repeats * float(CLOUD_BILLOW_SIDE) / clouds.period);
    const uvec3 cell = uvec3(ivec3(floor(place))) % CLOUD_BILLOW_SIDE;
    const uvec2 corners = clouds.billows.at[(cell.z * CLOUD_BILLOW_SIDE + cell.y) * CLOUD_BILLOW_SIDE + cell.x];
    const vec3 blend = fract(place);
    const vec4 face = mix(unpackUnorm4x8(corners.x), unpackUnorm4x8(corners.y), blend.z);
    const vec2 row = mix(face.xy, face.zw, blend.y);
    return mix(row.x, row.y, blend.x);
}

// Roughly how far inside a cloud the point is, in thicknesses of the layer, before the fine billows are carved.
// Clouds are heaps on a flat base, which grow with the coverage until they join and their base sags.
float cloud_inside(CloudTable clouds, vec3 point) {
    const float cover = cover_at(clouds, point.xz);
    const float level = point.y / clouds.thickness;
    const float heap =
        min(0.1 + 2.2 * clouds.coverage - mix(1.7, 1.2, clouds.coverage) * (1.0 - cover), 0.8 + 0.3 * cover);
    const float under_top = heap - level * mix(level, 1.0, 0.5);
    if (under_top <= 0.0) {
        return under_top - 0.1;
    }
    const float crease = crease_at(clouds, point, COARSE_BILLOWS.x);
    const float sag = smoothstep(0.55, 1.0, clouds.coverage);
    const float over_base = 2.0 * level - mix(0.12, 0.5, sag) * crease - 0.2 * sag * (1.0 - cover);
    return min(under_top - COARSE_BILLOWS.y * crease, over_base);
}

// Extinction per metre. `fineness` fades the fine billows into their mean.
float cloud_density(CloudTable clouds, vec3 point, float inside, float fineness) {
    if (inside <= 0.0 || point.y > clouds.thickness) {
        return 0.0;
    }
    float crease = 0.5;
    if (fineness > 0.0 && inside < FINE_BILLOWS.y + CLOUD_EDGE) {
        crease = mix(crease, crease_at(clouds, point - vec3(0.0, clouds.rise, 0.0), FINE_BILLOWS.x), fineness);
    }
    return clouds.density * smoothstep(0.0, CLOUD_EDGE, inside - FINE_BILLOWS.y * crease);
}

vec2 cloud_depths_in_level(CloudTable clouds, vec2 point, uint level) {
    const uvec2 size = CLOUD_DEPTHS_SIZE.xz;
    const vec2 place = fract(point / clouds.period) * vec2(size);
    const uvec2 lower = uvec2(place) % size;
    const uvec2 upper = (lower + 1u) % size;
    const uvec2 rows = (level * size.y + uvec2(lower.y, upper.y)) * size.x;
    const vec2 blend = fract(place);
    return mix(mix(unpackHalf2x16(clouds.depths.at[rows.x + lower.x]),
                   unpackHalf2x16(clouds.depths.at[rows.x + upper.x]), blend.x),
               mix(unpackHalf2x16(clouds.depths.at[rows.y + lower.x]),
                   unpackHalf2x16(clouds.depths.at[rows.y + upper.x]), blend.x),
               blend.y);
}

// Optical: toward the light, and straight up. Below the layer, both are those where the light leaves it.
vec2 cloud_depths(CloudTable clouds, vec3 point) {
    const vec3 toward = clouds.light.toward;
    const vec2 place = point.xz + toward.xz * (max(-point.y, 0.0) / max(toward.y, LOWEST_SHADOW_RISE));
    const float level = max(point.y / clouds.thickness, 0.0) * float(CLOUD_DEPTHS_SIZE.y - 1u);
    if (level >= float(CLOUD_DEPTHS_SIZE.y - 1u)) {
        return vec2(0.0);
    }
    const vec2 below = cloud_depths_in_level(clouds, place, uint(level));
    return level > 0.0 ? mix(below, cloud_depths_in_level(clouds, place, uint(level) + 1u), fract(level)) : below;
}

// The share of the sun or moon that comes straight through.
float cloud_shadow(MediaTable media, vec3 point) {
    return has_clouds(media.clouds) ? exp(-cloud_depths(media.clouds, in_cloud_space(media, point)).x) : 1.0;
}

// The share of all light that diffuses through an optical depth of droplets, whose anisotropy is 0.85 (Bohren 1987).
float diffuse_transmittance(float depth) {
    return 1.0 / (1.0 + 0.11 * depth);
}

#endif
