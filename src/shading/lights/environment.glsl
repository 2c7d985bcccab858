#ifndef DAPPLE_SHADING_LIGHTS_ENVIRONMENT_GLSL
#define DAPPLE_SHADING_LIGHTS_ENVIRONMENT_GLSL

#include "geometry/features.h"
#include "shading/lights/light_table.h"
#include "shading/sampling.glsl"

vec2 environment_uv(EnvironmentTable environment, vec3 direction) {
    const float across = length(direction.xz);
    const float azimuth = across > 0.0 ? atan(direction.z, direction.x) : 0.0;
    return vec2(fract(0.5 + azimuth / (2.0 * PI) + environment.turn), atan(across, direction.y) / PI);
}

vec3 environment_radiance(EnvironmentTable environment, vec2 uv) {
    if (!HAS(ENVIRONMENT_MAP)) {
        return environment.scale;
    }
    const ivec2 size = ivec2(environment.size);
    const vec2 place = uv * vec2(size) - 0.5;
    const ivec2 first = ivec2(floor(place));
    const vec2 blend = place - vec2(first);
    const int left = first.x < 0 ? size.x - 1 : first.x;
    const int right = first.x + 1 >= size.x ? 0 : first.x + 1;
    const ivec2 rows = clamp(first.y + ivec2(0, 1), 0, size.y - 1) * size.x;
    const vec3 upper = mix(environment.texels.at[rows.x + left], environment.texels.at[rows.x + right], blend.x);
    const vec3 lower = mix(environment.texels.at[rows.y + left], environment.texels.at[rows.y + right], blend.x);
    return mix(upper, lower, blend.y) * environment.scale;
}

// Premultiplied, and clear unless the world has a range.
vec4 distant_scene_along(EnvironmentTable environment, vec3 direction) {
    const uint side = environment.distant_side;
    if (!HAS(DISTANT_SCENE) || side == 0u) {
        return vec4(0.0);
    }
    const vec3 size = abs(direction);
    const uint axis = size.x > max(size.y, size.z) ? 0u : (size.y > size.z ? 1u : 2u);
    const vec3 turned = axis == 0u ? direction : (axis == 1u ? direction.yzx : direction.zxy);
    const vec2 place = 0.5 + 0.5 * vec2(turned.y, -turned.z) / abs(turned.x);
    const uvec2 texel = min(uvec2(place * float(side)), side - 1u);
    const uint face = 2u * axis + (turned.x > 0.0 ? 1u : 0u);
    return environment.distant_scene.at[(face * side + texel.y) * side + texel.x];
}

// The sums before and after one entry of a run.
vec2 sum_interval(IN(float) sums, uint first, uint entry) {
    return vec2(entry == 0u ? 0.0 : sums.at[first + entry - 1u], sums.at[first + entry]);
}

// Inverts a run of sums: the entry, and how far into it.
vec2 invert_sums(IN(float) sums, uint first, uint count, float u) {
    uint entry = 0u;
    for (uint step = 1u << findMSB(count); step > 0u; step >>= 1u) {
        entry += sums.at[first + min(entry + step, count) - 1u] <= u ? step : 0u;
    }
    const vec2 interval = sum_interval(sums, first, entry);
    return vec2(entry, clamp((u - interval.x) / (interval.y - interval.x), 0.001, 0.999));
}

// Per unit solid angle. It is 0 wherever the map is no brighter than its mean, which a surface's own rays find well
// enough (Karlik et al. 2019).
float environment_pdf(EnvironmentTable environment, vec2 uv) {
    const uvec2 cells = environment.cells;
    const uvec2 cell = min(uvec2(uv * vec2(cells)), cells - 1u);
    const vec2 row = sum_interval(environment.sums, 0u, cell.y);
    const vec2 column = sum_interval(environment.sums, cells.y + cell.y * cells.x, cell.x);
    return (row.y - row.x) * (column.y - column.x) * float(cells.x * cells.y) /
           (2.0 * PI * PI * max(sin(uv.y * PI), 1e-6));
}

vec3 sample_environment(EnvironmentTable environment, vec2 u, out vec2 uv) {
    const uvec2 cells = environment.cells;
    const vec2 row = invert_sums(environment.sums, 0u, cells.y, u.y);
    const vec2 column = invert_sums(environment.sums, cells.y + uint(row.x) * cells.x, cells.x, u.x);
    uv = vec2(column.x + column.y, row.x + row.y) / vec2(cells);
    const float azimuth = (fract(uv.x - environment.turn) - 0.5) * 2.0 * PI;
    const float across = sin(uv.y * PI);
    return normalize(vec3(across * cos(azimuth), cos(uv.y * PI), across * sin(azimuth)));
}

#endif
