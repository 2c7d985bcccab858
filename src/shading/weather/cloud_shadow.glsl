// The clouds' shadow. The layer has a space of its own: X and Z drift with the wind, and Y is the height above its
// base, which follows the planet's curve.
#ifndef DAPPLE_SHADING_WEATHER_CLOUD_SHADOW_GLSL
#define DAPPLE_SHADING_WEATHER_CLOUD_SHADOW_GLSL

#include "shading/weather/air.glsl"

// A sun that is lower than this casts the shadow of one that is not, since a flat layer would have no end.
const float LOWEST_SHADOW_RISE = 0.08;

bool has_clouds(CloudTable clouds) {
    return IS_SET(clouds.cover);
}

vec3 in_cloud_space(MediaTable media, vec3 point) {
    const float height = height_of(media.air, point) + media.air.foot.y;
    return vec3(point.x + media.clouds.drift.x, height - media.clouds.base, point.z + media.clouds.drift.y);
}

// `soft` gives 1 / (1 + depth), whose blend between a clear cell and a thick one spreads a shadow's edge over both.
vec2 cloud_depths_in_cell(CloudTable clouds, uint cell, bool soft) {
    const vec2 depths = unpackHalf2x16(clouds.depths.at[cell]);
    return soft ? 1.0 / (1.0 + depths) : depths;
}

vec2 cloud_depths_in_level(CloudTable clouds, vec2 point, uint level, bool soft) {
    const uvec2 size = CLOUD_DEPTHS_SIZE.xz;
    const vec2 place = fract(point / clouds.period) * vec2(size);
    const uvec2 lower = uvec2(place) % size;
    const uvec2 upper = (lower + 1u) % size;
    const uvec2 rows = (level * size.y + uvec2(lower.y, upper.y)) * size.x;
    const vec2 blend = fract(place);
    return mix(mix(cloud_depths_in_cell(clouds, rows.x + lower.x, soft),
                   cloud_depths_in_cell(clouds, rows.x + upper.x, soft), blend.x),
               mix(cloud_depths_in_cell(clouds, rows.y + lower.x, soft),
                   cloud_depths_in_cell(clouds, rows.y + upper.x, soft), blend.x),
               blend.y);
}

// Optical: toward the light, and straight up. Below the layer, both are those where the light leaves it.
vec2 cloud_depths(CloudTable clouds, vec3 point, bool soft) {
    const vec3 toward = clouds.light.toward;
    const vec2 place = point.xz + toward.xz * (max(-point.y, 0.0) / max(toward.y, LOWEST_SHADOW_RISE));
    const float level = max(point.y / clouds.thickness, 0.0) * float(CLOUD_DEPTHS_SIZE.y - 1u);
    if (level >= float(CLOUD_DEPTHS_SIZE.y - 1u)) {
        return vec2(0.0);
    }
    vec2 blend = cloud_depths_in_level(clouds, place, uint(level), soft);
    if (level > 0.0) {
        blend = mix(blend, cloud_depths_in_level(clouds, place, uint(level) + 1u, soft), fract(level));
    }
    return soft ? 1.0 / blend - 1.0 : blend;
}

// The share of the sun or moon that comes straight through.
float cloud_shadow(MediaTable media, vec3 point) {
    return has_clouds(media.clouds) ? exp(-cloud_depths(media.clouds, in_cloud_space(media, point), true).x) : 1.0;
}

#endif
