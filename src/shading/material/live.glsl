// Materials that change with place and time: waves, and ruined looks.
#ifndef DAPPLE_SHADING_MATERIAL_LIVE_GLSL
#define DAPPLE_SHADING_MATERIAL_LIVE_GLSL

#include "geometry/surface_point.glsl"
#include "shading/material/material_table.h"
#include "shading/sampling.glsl"

// From 0 to 1, with patches about a unit across.
float patches_at(vec3 point) {
    const vec3 bent = point * 2.1 + 1.3 * sin(point.yzx * 1.7 + 0.9 * sin(point.zxy * 4.3));
    return 0.5 + dot(sin(bent), cos(bent.yzx)) / 3.0;
}

// The material that a point shows.
uint look_at_point(MaterialTable table, SurfacePoint point) {
    if (!HAS(LIVE_MATERIALS) || table.region_count == 0u) {
        return point.material;
    }
    const uint ruined = table.records.at[point.material].ruined;
    bool is_inside = false;
    for (uint index = 0u; ruined != ABSENT && index < table.region_count; ++index) {
        const RuinedRegion region = table.regions.at[index];
        const vec3 offset = point.position - region.center;
        const float beyond = length(offset) - region.radius;
        is_inside = is_inside || beyond < -region.edge ||
                    (beyond < 0.0 && beyond < -region.edge * patches_at(offset * region.patches_per_metre));
    }
    return is_inside ? ruined : point.material;
}

const int WAVE_COUNT = 14;
const float WAVE_RATIO = 0.8;  // Of each wave's length to the last one's
const float GRAVITY = 9.81;

// Waves that look smaller than this many radians fade out, since a pixel's one ray cannot average them.
const float NARROWEST_WAVE = 0.0025;

// The slope along X and Z of a sum of equally steep waves, each at the speed that deep water gives its length.
vec2 wave_slope(MaterialTable table, SurfacePoint point) {
    const vec4 waves = table.records.at[point.material].waves;
    const vec2 flow = waves.zw;
    const float heading = flow != vec2(0.0) ? atan(flow.y, flow.x) : 0.6;
    const vec3 seen = point.position - table.eye;
    const float narrowest = NARROWEST_WAVE * length(seen) * inversesqrt(max(abs(seen.y) / length(seen), 0.02));
    vec2 place = point.position.xz + table.origin - flow * table.time;
    vec2 slope = vec2(0.0);
    float wavelength = waves.y;
    [[dont_unroll]] for (int index = 0; index < WAVE_COUNT; ++index) {
        const float angle = heading + (fract(float(index) * 0.618034 + 0.5) - 0.5) * (2.2 + 0.15 * float(index));
        const vec2 toward = vec2(cos(angle), sin(angle));
        const float number = 2.0 * PI / wavelength;
        const float turn = number * dot(toward, place) - sqrt(GRAVITY * number) * table.time + float(index * index);
        const vec2 own = toward * cos(turn);
        slope += own * smoothstep(0.5, 1.5, wavelength / narrowest);
        // Each wave bends the crests of the shorter ones, which hides that they repeat.
        place += own.yx * (0.11 * wavelength);
        wavelength *= WAVE_RATIO;
    }
    return slope * (PI * waves.x / waves.y * 0.5);
}

vec3 with_waves(vec3 normal, MaterialTable table, SurfacePoint point) {
    const vec2 slope = wave_slope(table, point) * (table.wave_scale * normal.y);
    return normalize(normal - vec3(slope.x, 0.0, slope.y));
}

#endif
