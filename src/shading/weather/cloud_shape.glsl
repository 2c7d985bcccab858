// Where the clouds are. Points are in the layer's own space.
#ifndef DAPPLE_SHADING_WEATHER_CLOUD_SHAPE_GLSL
#define DAPPLE_SHADING_WEATHER_CLOUD_SHAPE_GLSL

#include "shading/weather/cloud_shadow.glsl"

// How often the billows repeat in a period, and the share of the layer's thickness that they carve away.
const vec2 COARSE_BILLOWS = vec2(7.0, 0.5);
const vec2 FINE_BILLOWS = vec2(31.0, 0.19);
const vec2 WISPS = vec2(113.0, 0.3);  // With their share of the fine billows

// The density is full this far inside, by cloud_inside().
const float CLOUD_EDGE = 0.1;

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
        min(0.03 + (2.1 + 0.75 * clouds.coverage) * clouds.coverage - mix(1.7, 1.2, clouds.coverage) * (1.0 - cover),
            0.8 + 0.3 * cover);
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
        const vec3 risen = point - vec3(0.0, clouds.rise, 0.0);
        const float billow = crease_at(clouds, risen, FINE_BILLOWS.x);
        // Inside out and dragged along by the billows, the same noise is torn and stringy.
        const vec3 dragged = risen + vec3(1.0, -0.6, 0.7) * (billow * 0.4 * clouds.period / WISPS.x);
        crease = mix(crease, mix(billow, 1.0 - crease_at(clouds, dragged, WISPS.x), WISPS.y), fineness);
    }
    return clouds.density * smoothstep(0.0, CLOUD_EDGE, inside - FINE_BILLOWS.y * crease);
}

// The share of all light that diffuses through an optical depth of droplets, whose anisotropy is 0.85 (Bohren 1987).
float diffuse_transmittance(float depth) {
    return 1.0 / (1.0 + 0.11 * depth);
}

#endif
